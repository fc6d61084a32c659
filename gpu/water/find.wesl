// From the rough mesh to each pixel's `Sight`. The ray is met with the true surface by Newton's method, so depth,
// waterlines and normals do not depend on how fine the mesh is.
import package::common::maths::{discPoint, ease, square};
import package::common::view::{Ray, metresFrom, outsidePicture, pixelOf, pixelSize, pointAt, rayThrough, skyDepth, view};
import package::stage::surface::depthAt;
import package::water::body::{isOver, spanIn, waterList, waters};
import package::water::dry::pastDry;
import package::water::ripples::{foamCover, laceAt, ripplesAt};
import package::water::sight::{Sight, packDepths, packLook};
import package::water::waves::{Heave, heaveAt, levelOver, restStep, upwardOf};

// Both are 1 × 1 and empty if no tile was drawn.
var meshSeen: texture_2d<u32>;
var meshDepth: texture_depth_2d;
var firstOut: texture_storage_2d<rgba32uint, write>;
var secondOut: texture_storage_2d<rgba32uint, write>;
// Of the surface or the solid, whichever is nearer.
var depthOut: texture_storage_2d<r32float, write>;

// Metres by which the mesh may be off beside the camera.
const meshError = 0.01;

// The nearest of the mesh and the planes that go on from it.
fn roughSight(pixel: vec2u, ray: Ray) -> Sight {
  var sight = Sight();
  sight.surface = skyDepth;
  let texel = min(pixel, textureDimensions(meshSeen) - 1u);
  let seen = textureLoad(meshSeen, texel, 0).x;
  if seen != 0u {
    sight.surface = metresFrom(textureLoad(meshDepth, texel, 0));
    sight.surfaceBody = seen / 2u - 1u;
    // A sliver of a triangle can turn its back, so the mesh is asked only about a ray that starts right at the surface.
    let start = ray.origin + ray.direction * max(spanIn(sight.surfaceBody, ray).x, view.near);
    let over = start.y - levelOver(sight.surfaceBody, start);
    sight.fromBelow = select(over < 0.0, bool(seen & 1u), abs(over) < 4.0 * meshError);
  }
  for (var body = 0u; body < waterList.count && ray.direction.y != 0.0; body++) {
    let depth = (waters[body].center.y - ray.origin.y) / ray.direction.y;
    let position = ray.origin + ray.direction * depth;
    if depth <= view.near || depth >= sight.surface || distance(position, waters[body].focus) < waters[body].meshReach || !isOver(body, position.xz) { continue; }
    sight.surface = depth;
    sight.surfaceBody = body;
    sight.fromBelow = ray.direction.y > 0.0;
  }
  return sight;
}

// The sides of the pixel on level water. What is seen of distant waves is their faces, so the long side is limited.
fn footprint(ray: Ray, depth: f32) -> mat2x2f {
  let along = ray.direction.xz / (sign(ray.direction.y) * (abs(ray.direction.y) + 0.1) + 1e-9);
  return mat2x2f(view.right.xz - along * view.right.y, view.up.xz - along * view.up.y) * pixelSize(depth);
}

// Metres to the nearest solid that the picture shows within `radius`.
fn clearanceAround(position: vec3f, depth: f32, radius: f32) -> f32 {
  var nearest = radius;
  for (var tap = 0u; tap < 10u && radius > pixelSize(depth); tap++) {
    let aside = discPoint(tap, 10u) * radius;
    let pixel = floor(clamp(pixelOf(position + vec3f(aside.x, 0.0, aside.y)), vec2f(0.0), view.size - 1.0));
    nearest = min(nearest, distance(position, pointAt(pixel + 0.5, min(depthAt(vec2u(pixel)), 1e9))));
  }
  return nearest;
}

fn withSurface(rough: Sight, ray: Ray, solid: f32) -> Sight {
  var sight = rough;
  let body = sight.surfaceBody;
  let blur = footprint(ray, sight.surface);
  var rest = (ray.origin + ray.direction * sight.surface).xz;
  var heave = Heave();
  for (var turn = 0; turn < 5; turn++) {
    heave = heaveAt(body, rest, blur, false);
    let upward = normalize(upwardOf(heave) + vec3f(0.0, max(0.2 - upwardOf(heave).y, 0.0), 0.0));
    // A ray that only grazes the tangent plane would meet it far off, so there it keeps nearer to the mesh.
    let closing = dot(upward, ray.direction);
    sight.surface = max(sight.surface + dot(upward, heave.position - ray.origin - ray.direction * sight.surface) * closing / (closing * closing + 0.006), view.near + 1e-6);
    let step = restStep(heave, (ray.origin + ray.direction * sight.surface).xz);
    rest += step;
    if length(step) < min(0.5 * pixelSize(sight.surface), 0.003 * sight.surface) { break; }
  }
  if sight.surface >= solid { return sight; }

  let upward = upwardOf(heave);
  let ripples = ripplesAt(body, rest, blur);
  let slope = -upward.xz / max(upward.y, 0.3) + ripples.xy;
  sight.normal = normalize(vec3f(-slope.x, 1.0, -slope.y));
  sight.spread = square(waters[body].roughness) + heave.lost + ripples.z;
  sight.beyond = spanIn(body, ray).y;

  let position = ray.origin + ray.direction * sight.surface;
  let shoreline = waters[body].shorelineFoamDepth;
  let shallows = min(heave.still + position.y - waters[body].center.y, clearanceAround(position, sight.surface, 1.5 * shoreline) / 1.5);
  let threshold = waters[body].crestFoamThreshold;
  let crest = sqrt(waters[body].crestFoamStrength) * ease(1.35 * threshold, 0.6 * threshold - 1e-6, upward.y);
  let amount = max(max(crest, heave.churn), 0.85 * saturate((shoreline - shallows) / max(shoreline, 1e-6)));
  let thickness = (solid - sight.surface) * mix(abs(ray.direction.y), 1.0, 0.1);
  sight.presence = select(ease(0.0, waters[body].shorelineFadeDepth + 1e-6, thickness), 1.0, sight.fromBelow);
  if amount > 0.0 { sight.foam = foamCover(amount, laceAt(body, rest, blur)) * ease(0.0, 0.15, sight.presence); }
  return sight;
}

// The nearest stretch of water between `start` and `end`. `met` is the surface that the mesh shows, if it counts.
fn withStretch(given: Sight, met: Sight, ray: Ray, start: f32, end: f32) -> Sight {
  var sight = given;
  var nearest = end;
  for (var body = 0u; body < waterList.count; body++) {
    let span = spanIn(body, ray);
    let entry = max(span.x, start);
    if entry >= min(span.y, nearest) || (waterList.underwaterView == 0u && span.x < start) { continue; }
    let isMet = met.surface < skyDepth && met.surfaceBody == body;
    if isMet && !met.fromBelow { continue; }
    let position = ray.origin + ray.direction * entry;
    let level = levelOver(body, position);
    // A ray that starts at the surface and does not meet it is leaving it.
    let isUnder = select(position.y < level, ray.direction.y < 0.0, abs(position.y - level) < meshError && span.x < start);
    if !isUnder && !isMet { continue; }
    nearest = entry;
    sight.stretch = vec2f(entry, min(span.y, end));
    sight.stretchBody = body;
    sight.level = level;
  }
  return sight;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let solid = depthAt(pixel);
  var met = roughSight(pixel, ray);
  var sight = met;
  if met.surface < min(1.3 * solid + 3.0, skyDepth) { sight = withSurface(met, ray, solid); }
  var start = pastDry(ray, view.near);
  if sight.surface < skyDepth {
    let pastHull = pastDry(ray, sight.surface);
    if pastHull > sight.surface {
      if !sight.fromBelow { start = pastHull; }
      if !sight.fromBelow || start > view.near { met.surface = skyDepth; }
      sight.surface = skyDepth;
    }
  }
  if sight.surface >= solid { sight.surface = skyDepth; }
  let end = min(sight.surface, solid);
  sight = withStretch(sight, met, ray, start, end);
  textureStore(firstOut, pixel, packDepths(sight));
  textureStore(secondOut, pixel, packLook(sight));
  textureStore(depthOut, pixel, vec4f(end));
}
