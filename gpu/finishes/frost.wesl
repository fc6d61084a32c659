// Blurs what is seen through the nearest layer, where that has transmission and is rough. It runs twice, the second
// time over the gaps between the first's taps.
import package::core::depth::depthAt;
import package::core::maths::{discPoint, square};
import package::core::radiance::sceneRadiance;
import package::core::view::{outsidePicture, pixelSize, view};
import package::glass::layers::{layerDepthAt, layerRadiance, layerTintAt};

struct Frost {
  // The share of the whole radius that this turn covers.
  reach: f32,
}

var<uniform> frost: Frost;
var radianceOut: texture_storage_2d<rgba16float, write>;

const taps = 24u;
// Radians that a thin wall scatters light by, for each unit of GGX's width.
const scattering = 0.6;
// What is further behind than this many times the wall's own depth is blurred no more.
const furthestBehind = 8.0;
// Of the picture's height.
const widestRadius = 0.08;

// What the nearest layer adds itself, and what it lets through.
fn wallAt(pixel: vec2u) -> mat2x3f {
  let own = textureLoad(layerRadiance, pixel, 0u, 0);
  return mat2x3f(own.rgb, 1.0 - own.a - layerTintAt(pixel, 0u).rgb);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  var radiance = textureLoad(sceneRadiance, pixel, 0);
  let depth = layerDepthAt(pixel, 0u);
  let behind = min(depthAt(pixel), furthestBehind * depth);
  let spread = scattering * square(layerTintAt(pixel, 0u).a) * (behind - depth) / pixelSize(behind);
  let radius = min(spread, widestRadius * view.size.y) * frost.reach;
  if radius > 0.7 {
    let wall = wallAt(pixel);
    var total = max(radiance.rgb - wall[0], vec3f(0.0));
    var weights = wall[1];
    for (var tap = 0u; tap < taps; tap++) {
      let other = vec2u(clamp(vec2f(pixel) + 0.5 + radius * discPoint(tap, taps), vec2f(0.0), view.size - 1.0));
      if depthAt(other) < depth { continue; }
      let beside = wallAt(other);
      total += max(textureLoad(sceneRadiance, other, 0).rgb - beside[0], vec3f(0.0));
      weights += beside[1];
    }
    radiance = vec4f(wall[0] + wall[1] * total / max(weights, vec3f(1e-4)), radiance.a);
  }
  textureStore(radianceOut, pixel, radiance);
}
