// From the rough mesh to each pixel's `Sight`. The ray is met with the true surface by Newton's method, so depth,
// waterlines and normals do not depend on how fine the mesh is.
import package::common::view::{Ray, outsidePicture, pixelSize, rayThrough, skyDepth, view};
import package::stage::surface::depthAt;
import package::water::body::{isOver, spanIn, opaqueCount, waterList, waters};
import package::water::current::{Current, currentAt, flows};
import package::water::dry::pastDry;
import package::water::finish::finished;
import package::water::marks::{markIndex, unpackMark};
import package::water::sight::{Sight, hasStretch, packStretch, packSurface};
import package::water::solids::noteSolid;
import package::water::waves::{Heave, fromTangents, heaveAt, levelOver, normalOf, restStep, upwardOf};

var<storage> marks: array<u32>;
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
  let seen = marks[markIndex(pixel)];
  if seen != 0u {
    let mark = unpackMark(seen);
    sight.surface = mark.depth;
    sight.surfaceBody = mark.body;
    // A sliver of a triangle can turn its back, so the mesh is asked only about a ray that starts right at the surface.
    let start = ray.origin + ray.direction * max(spanIn(sight.surfaceBody, ray).x, view.near);
    let over = start.y - levelOver(sight.surfaceBody, start);
    sight.fromBelow = select(over < 0.0, mark.fromBelow, abs(over) < 4.0 * meshError && spanIn(sight.surfaceBody, ray).x < view.near);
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
  let along = ray.direction.xz / (sign(ray.direction.y) * (abs(ray.direction.y) + 0.045) + 1e-9);
  return mat2x2f(view.right.xz - along * view.right.y, view.up.xz - along * view.up.y) * pixelSize(depth);
}

// A ray that only grazes the tangent plane would meet it far off, so there it keeps nearer to the mesh.
fn nearerDepth(ray: Ray, depth: f32, point: vec3f, normal: vec3f) -> f32 {
  let closing = dot(normal, ray.direction);
  return max(depth + dot(normal, point - ray.origin - ray.direction * depth) * closing / (closing * closing + 0.006), view.near + 1e-6);
}

// At a cusp or in a fold, it is kept pointing up.
fn steadyNormal(heave: Heave) -> vec3f {
  let upward = upwardOf(heave);
  return normalize(vec3f(upward.x, max(upward.y, 0.2), upward.z));
}

fn withSurface(rough: Sight, ray: Ray, solid: f32) -> Sight {
  var sight = rough;
  let body = sight.surfaceBody;
  let blur = footprint(ray, sight.surface);
  var rest = (ray.origin + ray.direction * sight.surface).xz;
  var current = Current();
  if flows(body) {
    // Its mesh is nearly exact, and its waves and rings are only shaded.
    var depth = sight.surface;
    var least = 1.0;
    sight.surface = skyDepth;
    for (var turn = 0u; turn < opaqueCount(3u); turn++) {
      let point = ray.origin + ray.direction * depth;
      let found = currentAt(body, point.xz);
      // On a steep face a step can lead away, so the nearest try is kept.
      let leeway = 1.5 * waters[body].halfExtents.x / waters[body].gridSize.x + 2.0 * pixelSize(depth);
      let miss = abs(found.level - point.y) / (leeway * (1.0 + 2.0 * length(found.slope)));
      if miss < least {
        least = miss;
        current = found;
        rest = point.xz;
        sight.surface = select(skyDepth, depth, found.known >= 0.9);
      }
      let nearer = nearerDepth(ray, depth, vec3f(point.x, found.level, point.z), normalOf(found.slope));
      if abs(nearer - depth) < min(0.2 * pixelSize(nearer), 0.002) { break; }
      depth = nearer;
    }
    if sight.surface >= solid { return sight; }
  }
  var heave: Heave;
  for (var turn = 0u; ; turn++) {
    heave = heaveAt(body, rest, blur, fromTangents);
    if flows(body) { break; }
    sight.surface = nearerDepth(ray, sight.surface, heave.position, steadyNormal(heave));
    let step = restStep(heave, (ray.origin + ray.direction * sight.surface).xz);
    rest += step;
    // The last step is trusted, and the waves' slope barely changes over it.
    if turn == opaqueCount(5u) || length(cross(vec3f(step.x, 0.0, step.y), ray.direction)) + 0.1 * length(step) < 0.002 + 0.002 * sight.surface { break; }
  }
  if sight.surface >= solid { return sight; }
  return finished(sight, ray, solid, rest, blur, heave, current);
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
    if level < waters[body].center.y - waters[body].depth { continue; }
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
  if solid < skyDepth { noteSolid(ray.origin.y + ray.direction.y * solid); }
  var met = roughSight(pixel, ray);
  var sight = met;
  if met.surface < min(1.3 * solid + 3.0, skyDepth) { sight = withSurface(met, ray, solid); }
  if sight.surface < solid && !isOver(sight.surfaceBody, (ray.origin + ray.direction * sight.surface).xz) {
    sight.surface = skyDepth;
    met.surface = skyDepth;
  }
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
  textureStore(firstOut, pixel, packSurface(sight));
  if hasStretch(sight) { textureStore(secondOut, pixel, packStretch(sight)); }
  textureStore(depthOut, pixel, vec4f(end));
}
