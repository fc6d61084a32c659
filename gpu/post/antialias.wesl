// Finds each stair-step's ends along an edge, and shifts the pixel across it by its share of the step
// (the method of Lottes 2009, "FXAA").
import package::core::maths::{luminance, square};
import package::core::samplers::clampSampler;

var source: texture_2d<f32>;
var pictureOut: texture_storage_2d<rgba8unorm, write>;

fn colorAt(pixel: vec2f) -> vec4f {
  return textureSampleLevel(source, clampSampler, pixel / vec2f(textureDimensions(source)), 0.0);
}

fn lightAt(pixel: vec2f) -> f32 {
  return luminance(colorAt(pixel).rgb);
}

// How far the edge runs from `start`, and the change in light where it ends.
fn edgeEnd(start: vec2f, along: vec2f, edgeLight: f32, threshold: f32) -> vec2f {
  var found = vec2f(0.0);
  for (var step = 0; step < 10; step++) {
    found.x += max(1.0, f32(step - 3));
    found.y = lightAt(start + along * found.x) - edgeLight;
    if abs(found.y) >= threshold { break; }
  }
  return found;
}

fn shiftAt(center: vec2f) -> vec2f {
  let here = lightAt(center);
  // Left, right, above, below.
  let sides = vec4f(
    lightAt(center - vec2f(1.0, 0.0)),
    lightAt(center + vec2f(1.0, 0.0)),
    lightAt(center - vec2f(0.0, 1.0)),
    lightAt(center + vec2f(0.0, 1.0)),
  );
  let brightest = max(here, max(max(sides.x, sides.y), max(sides.z, sides.w)));
  let contrast = brightest - min(here, min(min(sides.x, sides.y), min(sides.z, sides.w)));
  if contrast < max(0.04, 0.125 * brightest) { return vec2f(0.0); }

  let corners = vec4f(
    lightAt(center - 1.0),
    lightAt(center + vec2f(1.0, -1.0)),
    lightAt(center + vec2f(-1.0, 1.0)),
    lightAt(center + 1.0),
  );
  let weights = vec3f(1.0, 2.0, 1.0);
  let bendDown = dot(
    weights,
    abs(
      vec3f(corners.x, sides.z, corners.y) + vec3f(corners.z, sides.w, corners.w) - 2.0 * vec3f(sides.x, here, sides.y)
    ),
  );
  let bendAcross = dot(
    weights,
    abs(
      vec3f(corners.x, sides.x, corners.z) + vec3f(corners.y, sides.y, corners.w) - 2.0 * vec3f(sides.z, here, sides.w)
    ),
  );
  let isLevel = bendDown >= bendAcross;
  let pair = select(sides.xy, sides.zw, isLevel);
  let towardsFirst = abs(pair.x - here) >= abs(pair.y - here);
  let other = select(pair.y, pair.x, towardsFirst);
  let along = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), isLevel);
  let across = along.yx * select(1.0, -1.0, towardsFirst);

  let edgeLight = 0.5 * (here + other);
  let back = edgeEnd(center + 0.5 * across, -along, edgeLight, 0.25 * abs(other - here));
  let ahead = edgeEnd(center + 0.5 * across, along, edgeLight, 0.25 * abs(other - here));
  let nearer = select(ahead, back, back.x < ahead.x);
  let stepShare = select(0.0, 0.5 - nearer.x / (back.x + ahead.x), (nearer.y < 0.0) != (here < edgeLight));
  // A lone pixel has no edge to follow, and is blended by how much it stands out.
  let lone = square(smoothstep(0.0, 1.0, abs(dot(2.0 * sides + corners, vec4f(1.0 / 12.0)) - here) / contrast));
  return across * max(stepShare, 0.4 * lone);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
  if any(pixel.xy >= textureDimensions(pictureOut)) { return; }
  let center = vec2f(pixel.xy) + 0.5;
  textureStore(pictureOut, pixel.xy, colorAt(center + shiftAt(center)));
}
