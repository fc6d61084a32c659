// Follows a ray through the picture's depths (after McGuire and Mara 2014, "Efficient GPU Screen-Space Ray Tracing").
import package::common::maths::ease;
import package::common::view::{pixelOf, view};
import package::stage::surface::depthAt;

// The opaque picture, lit.
var sceneRadiance: texture_2d<f32>;

struct Sighting {
  radiance: vec3f,
  // 0 where nothing was found. It falls to that towards the picture's edges and the ray's end.
  trust: f32,
  // Metres along the ray.
  distance: f32,
}

// In perspective, one over the depth changes evenly across the screen.
fn depthAlong(depths: vec2f, share: f32) -> f32 {
  if view.orthographic != 0u { return mix(depths.x, depths.y, share); }
  return 1.0 / mix(1.0 / depths.x, 1.0 / depths.y, share);
}

// `direction` is a unit vector, and nothing is to be met after `clear` metres.
fn traceScreen(origin: vec3f, direction: vec3f, steps: u32, furthest: f32, clear: f32) -> Sighting {
  let depth = dot(origin, view.forward);
  let onward = dot(direction, view.forward);
  let reach = select(furthest, min(furthest, 0.9 * depth / -onward), onward < 0.0);
  let depths = vec2f(depth, depth + onward * reach);
  let start = pixelOf(origin);
  let course = pixelOf(origin + direction * reach) - start;
  let room = (select(vec2f(0.5), view.size - 0.5, course > vec2f(0.0)) - start) / select(course, vec2f(-1e-9), course == vec2f(0.0));
  let last = saturate(min(room.x, room.y));
  let open = clamp(clear, 0.0, reach);
  let end = open / reach * select(depths.y / (depth + onward * open), 1.0, view.orthographic != 0u);

  var passed = 0.0;
  var wasInFront = true;
  for (var step = 1u; step <= steps && passed < end; step++) {
    // Steps lengthen, since a reflection is sharpest where it meets what it shows.
    let even = f32(step) / f32(steps);
    var span = vec2f(passed, last * even * (0.3 + 0.7 * even));
    passed = span.y;
    let found = depthAt(vec2u(start + course * span.y));
    let behind = depthAlong(depths, span.y) - found;
    let thickness = 0.25 + 0.02 * found;
    let crossed = behind > 0.0 && (wasInFront || behind < thickness);
    wasInFront = behind <= 0.0;
    if !crossed { continue; }
    for (var halving = 0; halving < 5; halving++) {
      let middle = 0.5 * (span.x + span.y);
      let isBehind = depthAt(vec2u(start + course * middle)) < depthAlong(depths, middle);
      span = select(vec2f(middle, span.y), vec2f(span.x, middle), isBehind);
    }
    let pixel = start + course * span.y;
    let own = depthAlong(depths, span.y);
    let solid = depthAt(vec2u(pixel));
    // A surface that is seen edge on changes its depth a long way from one pixel to the next.
    let slant = abs(depthAt(vec2u(clamp(pixel + normalize(course + 1e-9), vec2f(0.0), view.size - 1.0))) - solid);
    let gap = abs(own - solid) / (thickness + min(slant, 0.2 * solid) + abs(own - depthAlong(depths, span.x)));
    if gap > 3.0 { continue; }
    let distance = reach * span.y * select(own / depths.y, 1.0, view.orthographic != 0u);
    let margin = min(pixel, view.size - pixel) / view.size;
    let trust = ease(3.0, 1.5, gap) * ease(0.0, 0.05, margin.y) * ease(-0.01, 0.01, margin.x) * ease(1.0, 0.8, distance / furthest);
    return Sighting(textureLoad(sceneRadiance, vec2u(pixel), 0).rgb, trust, distance);
  }
  return Sighting();
}
