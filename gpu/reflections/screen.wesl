// Follows a ray through the picture's depths (after McGuire and Mara 2014, "Efficient GPU Screen-Space Ray Tracing").
import package::core::depth::depthAt;
import package::core::maths::ease;
import package::core::radiance::sceneRadiance;
import package::core::view::{pixelOf, pixelSize, skyDepth, view};

struct ScreenHit {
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

// How far along the ray each of four steps ends. They lengthen, since a reflection is sharpest where it meets what it
// shows.
fn shareAt(numbers: vec4f, steps: u32) -> vec4f {
  let even = min(numbers / f32(steps), vec4f(1.0));
  return even * (0.3 + 0.7 * even);
}

// Metres that solids at these depths are taken to reach back.
fn thicknessAt(depths: vec4f) -> vec4f {
  return 0.25 + 0.02 * depths;
}

// `direction` is a unit vector, and nothing is to be met after `clear` metres.
fn traceScreen(origin: vec3f, direction: vec3f, steps: u32, furthest: f32, clear: f32) -> ScreenHit {
  let depth = dot(origin, view.forward);
  let onward = dot(direction, view.forward);
  let reach = select(furthest, min(furthest, 0.9 * depth / -onward), onward < 0.0);
  let depths = vec2f(depth, depth + onward * reach);
  let start = pixelOf(origin);
  let course = pixelOf(origin + direction * reach) - start;
  let room = (select(vec2f(0.5), view.size - 0.5, course > vec2f(0.0)) - start)
    / select(course, vec2f(-1e-9), course == vec2f(0.0));
  let last = saturate(min(room.x, room.y));
  let open = clamp(clear, 0.0, reach);
  let end = open / reach * select(depths.y / (depth + onward * open), 1.0, view.orthographic != 0u);

  let line = select(1.0 / depths, depths, view.orthographic != 0u);
  var step = 0.0;
  var wasInFront = true;
  loop {
    // Only the march is in this loop, so that neighbouring rays go on to refine their finds together.
    var crossed = vec4<bool>();
    while step < f32(steps) && shareAt(vec4f(step), steps).x * last < end {
      let numbers = step + vec4f(1.0, 2.0, 3.0, 4.0);
      let shares = shareAt(numbers, steps) * last;
      let found = vec4f(
        depthAt(vec2u(start + course * shares.x)),
        depthAt(vec2u(start + course * shares.y)),
        depthAt(vec2u(start + course * shares.z)),
        depthAt(vec2u(start + course * shares.w)),
      );
      let along = mix(vec4f(line.x), vec4f(line.y), shares);
      let behind = select(1.0 / along, along, view.orthographic != 0u) - found;
      let isInFront = behind <= vec4f(0.0);
      crossed = !isInFront & (vec4(wasInFront, isInFront.xyz) | (behind < thicknessAt(found)));
      wasInFront = isInFront.w && !any(crossed);
      step = select(select(select(numbers.w, numbers.z, crossed.z), numbers.y, crossed.y), numbers.x, crossed.x);
      if any(crossed) { break; }
    }
    if !any(crossed) { break; }
    var span = shareAt(step - vec4f(1.0, 0.0, 0.0, 0.0), steps).xy * last;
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
    let gap = abs(own - solid)
      / (thicknessAt(vec4f(solid)).x + min(slant, 0.2 * solid) + abs(own - depthAlong(depths, span.x)));
    if gap > 3.0 { continue; }
    let distance = reach * span.y * select(own / depths.y, 1.0, view.orthographic != 0u);
    let margin = min(pixel, view.size - pixel) / view.size;
    let trust = ease(3.0, 1.5, gap) * ease(0.0, 0.05, margin.y) * ease(-0.01, 0.01, margin.x)
      * ease(1.0, 0.8, distance / furthest);
    return ScreenHit(textureLoad(sceneRadiance, vec2u(pixel), 0).rgb, trust, distance);
  }
  return ScreenHit();
}

// How much of a beam of this radius is stopped by the solid that its middle has met at `position`. One that is much
// smaller than the beam would otherwise show as specks.
fn filledShare(position: vec3f, radius: f32) -> f32 {
  let depth = dot(position, view.forward);
  var filled = 0.0;
  for (var tap = 0; tap < 4; tap++) {
    let aside = array(vec2f(0.1, -0.9), vec2f(-0.1, 0.6), vec2f(0.4, -0.2), vec2f(-0.4, -0.4))[tap] * radius
      / pixelSize(depth);
    let other = depthAt(vec2u(clamp(pixelOf(position) + aside, vec2f(0.0), view.size - 1.0)));
    filled += 0.3 * f32(other < 4.0 * depth);
  }
  return saturate(filled + 0.1);
}

// Scenery that is more than `nearest` metres off, which a ray is taken to meet about where it vanishes. Without it,
// woods and hills would be mirrored as sky.
fn distantAlong(origin: vec3f, direction: vec3f, nearest: f32) -> ScreenHit {
  let onward = dot(direction, view.forward);
  if onward < 0.1 || view.orthographic != 0u { return ScreenHit(); }
  var distance = 1e3 * nearest;
  var pixel: vec2f;
  for (var turn = 0; turn < 2; turn++) {
    pixel = pixelOf(origin + direction * distance);
    let solid = depthAt(vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)));
    distance = (solid - dot(origin, view.forward)) / onward;
    if solid >= skyDepth || distance < 0.5 * nearest { return ScreenHit(); }
  }
  let trust = ease(0.5, 0.8, distance / nearest) * ease(0.0, 0.08, min(pixel.y, view.size.y - pixel.y) / view.size.y);
  return ScreenHit(
    textureLoad(sceneRadiance, vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0).rgb,
    trust,
    distance,
  );
}
