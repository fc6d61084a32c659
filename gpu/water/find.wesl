// Refines the rough mesh into each pixel's `WaterHit`. The ray is met with the true surface by Newton's method, so
// depth, waterlines and normals do not depend on how fine the mesh is.
import package::core::depth::depthAt;
import package::core::view::{Ray, pixelSize, rayThrough, skyDepth, view};
import package::water::band::{band, bandIndex, outsideBand};
import package::water::body::{dynamicCount, hasRoughWater, isOver, spanIn, waterList, waters};
import package::water::current::{Current, currentAt, flows};
import package::water::detail::withDetail;
import package::water::dry::pastDry;
import package::water::hit::{WaterHit, hasStretch, packStretch, packSurface, waterHitAt};
import package::water::mesh_samples::unpackMeshSample;
import package::water::solid_heights::noteSolid;
import package::water::waves::{
  WaveSample, fromNothing, fromTangents, levelOver, normalOf, restStep, sampleWaves, upwardOf,
};

// The bodies that are being drawn. Those that others may be seen behind are drawn in a second layer, over the first.
struct Layer {
  first: u32,
  end: u32,
}

var<uniform> layer: Layer;
var<storage> meshSamples: array<u32>;
var firstOut: texture_storage_2d<rgba32uint, write>;
var secondOut: texture_storage_2d<rgba32uint, write>;
// The depth of the water's surface or of the solid, whichever is nearer.
var depthOut: texture_storage_2d<r32float, write>;

// Metres by which the mesh may be off beside the camera.
const meshError = 0.01;

// It saves each pixel from working out the waves under the camera. `entry` is where its ray enters the body's box.
fn startsInAir(body: u32, entry: f32) -> bool {
  return waters[body].isUnderLens != 0u && entry < view.near;
}

// The nearest of the mesh and the planes that go on from it.
fn roughHit(pixel: vec2u, ray: Ray) -> WaterHit {
  var hit = WaterHit();
  hit.surface = skyDepth;
  let seen = meshSamples[bandIndex(pixel)];
  if seen != 0u {
    let nearest = unpackMeshSample(seen);
    hit.surface = nearest.depth;
    hit.surfaceBody = nearest.body;
  }
  if seen != 0u && !startsInAir(hit.surfaceBody, spanIn(hit.surfaceBody, ray).x) {
    // A sliver of a triangle can turn its back, so the mesh is asked only about a ray that starts right at the surface.
    let start = ray.origin + ray.direction * max(spanIn(hit.surfaceBody, ray).x, view.near);
    let over = start.y - levelOver(hit.surfaceBody, start);
    hit.fromBelow = select(
      over < 0.0,
      unpackMeshSample(seen).fromBelow,
      abs(over) < 4.0 * meshError && spanIn(hit.surfaceBody, ray).x < view.near,
    );
  }
  for (var body = layer.first; body < layer.end && ray.direction.y != 0.0; body++) {
    let depth = (waters[body].center.y - ray.origin.y) / ray.direction.y;
    let position = ray.origin + ray.direction * depth;
    if depth <= view.near || depth >= hit.surface || distance(position, waters[body].focus) < waters[body].meshReach
        || !isOver(body, position.xz) {
      continue;
    }
    hit.surface = depth;
    hit.surfaceBody = body;
    hit.fromBelow = ray.direction.y > 0.0;
  }
  return hit;
}

// The sides of the pixel on level water. What is seen of distant waves is their faces, so the long side is limited.
fn footprint(ray: Ray, depth: f32) -> mat2x2f {
  let along = ray.direction.xz / (sign(ray.direction.y) * (abs(ray.direction.y) + 0.045) + 1e-9);
  return mat2x2f(view.right.xz - along * view.right.y, view.up.xz - along * view.up.y) * pixelSize(depth);
}

// A ray that only grazes the tangent plane would meet it far off, so there it keeps nearer to the mesh.
fn nearerDepth(ray: Ray, depth: f32, point: vec3f, normal: vec3f) -> f32 {
  let closing = dot(normal, ray.direction);
  return max(
    depth + dot(normal, point - ray.origin - ray.direction * depth) * closing / (closing * closing + 0.006),
    view.near + 1e-6,
  );
}

// The waves' normal. At a cusp or in a fold, it is kept pointing up.
fn steadyNormal(sample: WaveSample) -> vec3f {
  let upward = upwardOf(sample);
  return normalize(vec3f(upward.x, max(upward.y, 0.2), upward.z));
}

struct Try {
  miss: f32,
  depth: f32,
  rest: vec2f,
  current: Current,
}

fn withSurface(rough: WaterHit, ray: Ray, solid: f32) -> WaterHit {
  var hit = rough;
  let body = hit.surfaceBody;
  let blur = footprint(ray, hit.surface);
  var rest = (ray.origin + ray.direction * hit.surface).xz;
  var current = Current();
  // Of these first samples only the sway is used, which is a small part of their cost. They save a whole one.
  let place = rest;
  for (var turn = 0u; turn < dynamicCount(select(1u, 2u, hasRoughWater)) && !flows(body); turn++) {
    rest += place - sampleWaves(body, rest, blur, fromNothing, current).position.xz;
  }
  var sample: WaveSample;
  // On a flow's steep face a step can lead away, so the nearest try is kept.
  var nearest = Try(1.0, skyDepth, rest, current);
  for (var turn = 0u; ; turn++) {
    let point = ray.origin + ray.direction * hit.surface;
    if flows(body) { current = currentAt(body, point.xz); }
    sample = sampleWaves(body, rest, blur, fromTangents, current);
    var normal = steadyNormal(sample);
    if flows(body) {
      let slope = current.slope - normal.xz / normal.y;
      normal = normalOf(slope);
      sample.position.y += dot(current.slope, sample.position.xz - point.xz);
      let cell = 2.0 * waters[body].halfExtents.x / waters[body].gridSize.x;
      let leeway = select(0.75, 0.1, current.isAtBrink) * cell + 2.0 * pixelSize(hit.surface);
      let miss = abs(dot(normal, sample.position - point)) / (normal.y * leeway * (1.0 + 2.0 * length(slope)));
      let depth = select(skyDepth, hit.surface, current.known >= 0.9);
      if miss < nearest.miss { nearest = Try(miss, depth, rest, current); }
    }
    let before = hit.surface;
    hit.surface = nearerDepth(ray, hit.surface, sample.position, normal);
    let step = restStep(sample, (ray.origin + ray.direction * hit.surface).xz);
    rest += step;
    // The last step is trusted, and the waves' slope barely changes over it.
    let moved = length(cross(vec3f(step.x, 0.0, step.y), ray.direction)) + 0.1 * length(step);
    let hasSettled = !flows(body) || abs(hit.surface - before) < min(0.2 * pixelSize(before), 0.002);
    if turn == dynamicCount(5u) || (hasSettled && moved < 0.002 + 0.002 * hit.surface) { break; }
  }
  if flows(body) {
    hit.surface = nearest.depth;
    rest = nearest.rest;
    current = nearest.current;
  }
  if hit.surface >= solid { return hit; }
  return withDetail(hit, ray, solid, rest, blur, sample, current);
}

// The nearest stretch of water between `start` and `end`. `met` is the surface that the mesh shows, if it counts.
fn withStretch(given: WaterHit, met: WaterHit, ray: Ray, start: f32, end: f32) -> WaterHit {
  var hit = given;
  var nearest = end;
  for (var body = layer.first; body < layer.end; body++) {
    let span = spanIn(body, ray);
    let entry = max(span.x, start);
    if entry >= min(span.y, nearest) || (waterList.underwaterView == 0u && span.x < start) { continue; }
    let isMet = met.surface < skyDepth && met.surfaceBody == body;
    if select(start <= view.near && startsInAir(body, span.x), !met.fromBelow, isMet) { continue; }
    let position = ray.origin + ray.direction * entry;
    let level = levelOver(body, position);
    if level < waters[body].center.y - waters[body].depth { continue; }
    // A ray that starts at the surface and does not meet it is leaving it.
    let isUnder = select(
      position.y < level,
      ray.direction.y < 0.0,
      abs(position.y - level) < meshError && span.x < start,
    );
    if !isUnder && !isMet { continue; }
    nearest = entry;
    hit.stretch = vec2f(entry, min(span.y, end));
    hit.stretchBody = body;
    hit.level = level;
  }
  return hit;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy + vec2u(0u, band.firstRow);
  if outsideBand(pixel) { return; }
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let solid = depthAt(pixel);
  if solid < skyDepth { noteSolid(ray.origin.y + ray.direction.y * solid); }
  var met = roughHit(pixel, ray);
  var hit = met;
  if met.surface < min(1.3 * solid + 3.0, skyDepth) { hit = withSurface(met, ray, solid); }
  if hit.surface < solid && !isOver(hit.surfaceBody, (ray.origin + ray.direction * hit.surface).xz) {
    hit.surface = skyDepth;
    met.surface = skyDepth;
  }
  var start = pastDry(ray, view.near);
  if hit.surface < skyDepth {
    let pastHull = pastDry(ray, hit.surface);
    if pastHull > hit.surface {
      if !hit.fromBelow { start = pastHull; }
      if !hit.fromBelow || start > view.near { met.surface = skyDepth; }
      hit.surface = skyDepth;
    }
  }
  if hit.surface >= solid { hit.surface = skyDepth; }
  let end = min(hit.surface, solid);
  hit = withStretch(hit, met, ray, start, end);
  // What is drawn after the water is dimmed by the nearest that there is.
  if layer.first > 0u && hit.surface >= skyDepth && !hasStretch(hit) { hit = waterHitAt(pixel); }
  textureStore(firstOut, pixel, packSurface(hit));
  if hasStretch(hit) { textureStore(secondOut, pixel, packStretch(hit)); }
  textureStore(depthOut, pixel, vec4f(end));
}
