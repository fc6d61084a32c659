// Works out each node of each poser in its parent's frame. queries/animation/pose.ts does the same for the simulation.
import package::animation::rig::{crowd, nodes, numbers};

struct Track {
  firstTime: u32,
  // 0 where a clip leaves the property alone.
  keyCount: u32,
  firstValue: u32,
  interpolation: u32,
}

// Up to four clips, each of which replaces its share of the pose that those before it have made.
struct Poser {
  clips: vec4u,
  times: vec4f,
  shares: vec4f,
  layerCount: u32,
  firstOffset: u32,
  offsetCount: u32,
}

// An articulation. Its weights are in `offsetWeights`.
struct Offset {
  position: vec3f,
  node: u32,
  rotation: vec4f,
  scale: vec3f,
  firstWeight: u32,
  weightCount: u32,
}

// For each clip, for each node: its position, rotation, scale and weights.
var<storage> tracks: array<Track>;
var<storage> posers: array<Poser>;
var<storage> offsets: array<Offset>;
var<storage> offsetWeights: array<f32>;
var<storage, read_write> localsOut: array<mat4x4f>;
var<storage, read_write> weightsOut: array<f32>;

const stepInterpolation = 0u;
const linearInterpolation = 1u;
const splineInterpolation = 2u;
const propertyCount = 4u;
const rotationProperty = 1u;
const weightsProperty = 3u;

// Past the end of a narrower value this reads its neighbours, which the caller leaves unused.
fn fourAt(at: u32) -> vec4f {
  return vec4f(numbers[at], numbers[at + 1u], numbers[at + 2u], numbers[at + 3u]);
}

// A sine that is exact to the precision of a float up to π/2. WGSL's own may be off by 0.0005.
fn sine(x: vec2f) -> vec2f {
  let s = x * x;
  return x * (1.0 - s / 6.0 * (1.0 - s / 20.0 * (1.0 - s / 42.0 * (1.0 - s / 72.0 * (1.0 - s / 110.0)))));
}

fn slerp(start: vec4f, given: vec4f, share: f32) -> vec4f {
  let end = select(given, -given, dot(start, given) < 0.0);
  let angle = max(2.0 * atan2(length(end - start), length(end + start)), 1e-6);
  return normalize(mat2x4f(start, end) * sine(angle * vec2f(1.0 - share, share)));
}

// Four parts of a value that has `width`, from `part` on.
fn sampled(track: Track, time: f32, width: u32, part: u32, isRotation: bool) -> vec4f {
  var key = 0u;
  for (var span = track.keyCount; span > 1u; span -= span / 2u) {
    key += select(0u, span / 2u, numbers[track.firstTime + key + span / 2u] <= time);
  }
  let isSpline = track.interpolation == splineInterpolation;
  let stride = select(width, 3u * width, isSpline);
  let at = track.firstValue + key * stride + select(0u, width, isSpline) + part;
  let since = time - numbers[track.firstTime + key];
  var value = fourAt(at);
  if key + 1u < track.keyCount && since > 0.0 && track.interpolation != stepInterpolation {
    let span = numbers[track.firstTime + key + 1u] - numbers[track.firstTime + key];
    let t = since / span;
    let next = fourAt(at + stride);
    if isSpline {
      let bulge = (1.0 - t) * fourAt(at + width) - t * fourAt(at + stride - width);
      value = mix(value, next, t * t * (3.0 - 2.0 * t)) + span * t * (1.0 - t) * bulge;
    } else if isRotation {
      value = slerp(normalize(value), normalize(next), t);
    } else {
      value = mix(value, next, t);
    }
  }
  if !isRotation { return value; }
  return select(vec4f(0.0, 0.0, 0.0, 1.0), normalize(value), dot(value, value) > 0.0);
}

fn blended(poser: Poser, node: u32, property: u32, resting: vec4f, width: u32, part: u32) -> vec4f {
  var value = resting;
  for (var layer = 0u; layer < poser.layerCount; layer++) {
    let track = tracks[(poser.clips[layer] * crowd.nodeCount + node) * propertyCount + property];
    let isRotation = property == rotationProperty;
    var own = resting;
    if track.keyCount > 0u { own = sampled(track, poser.times[layer], width, part, isRotation); }
    if layer == 0u { value = own; }
    else if isRotation { value = slerp(value, own, poser.shares[layer]); }
    else { value = mix(value, own, poser.shares[layer]); }
  }
  return value;
}

fn turned(rotation: vec4f, vector: vec3f) -> vec3f {
  let twice = 2.0 * cross(rotation.xyz, vector);
  return vector + rotation.w * twice + cross(rotation.xyz, twice);
}

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let index = invocation.x;
  if index >= crowd.nodeCount || invocation.y >= crowd.poserCount { return; }
  let node = nodes[index];
  let poser = posers[invocation.y];
  let firstWeight = invocation.y * crowd.weightCount + node.firstWeight;
  // Position, rotation and scale, and then weights four at a time, take turns of one loop.
  var pose = array(vec4f(node.position, 0.0), node.rotation, vec4f(node.scale, 0.0));
  for (var turn = 0u; turn < weightsProperty + (node.weightCount + 3u) / 4u; turn++) {
    let property = min(turn, weightsProperty);
    let isWeights = property == weightsProperty;
    let part = 4u * (turn - property);
    let resting = select(pose[min(turn, 2u)], fourAt(node.firstWeight + part), isWeights);
    let width = select(select(3u, 4u, property == rotationProperty), node.weightCount, isWeights);
    let value = blended(poser, index, property, resting, width, part);
    if !isWeights { pose[turn] = value; }
    for (var at = part; isWeights && at < min(part + 4u, width); at++) {
      weightsOut[firstWeight + at] = value[at - part];
    }
  }
  var position = pose[0].xyz;
  var rotation = pose[1];
  var scale = pose[2].xyz;
  for (var at = poser.firstOffset; at < poser.firstOffset + poser.offsetCount; at++) {
    let offset = offsets[at];
    if offset.node != index { continue; }
    position += turned(rotation, scale * offset.position);
    let more = offset.rotation;
    rotation = vec4f(
      rotation.w * more.xyz + more.w * rotation.xyz + cross(rotation.xyz, more.xyz),
      rotation.w * more.w - dot(rotation.xyz, more.xyz),
    );
    scale *= offset.scale;
    for (var weight = 0u; weight < min(offset.weightCount, node.weightCount); weight++) {
      weightsOut[firstWeight + weight] += offsetWeights[offset.firstWeight + weight];
    }
  }
  localsOut[invocation.y * crowd.nodeCount + index] = mat4x4f(
    vec4f(turned(rotation, vec3f(scale.x, 0.0, 0.0)), 0.0),
    vec4f(turned(rotation, vec3f(0.0, scale.y, 0.0)), 0.0),
    vec4f(turned(rotation, vec3f(0.0, 0.0, scale.z)), 0.0),
    vec4f(position, 1.0),
  );
}
