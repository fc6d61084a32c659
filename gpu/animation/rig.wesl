// One model's nodes and clips, and the entities that are posed with it in this frame, which are its posers.

struct Node {
  position: vec3f,
  // −1 for a root.
  parent: i32,
  rotation: vec4f,
  scale: vec3f,
  // Where the weights of its morph targets are among those of its model. Their defaults start `numbers`.
  firstWeight: u32,
  weightCount: u32,
}

struct Crowd {
  nodeCount: u32,
  weightCount: u32,
  carrierCount: u32,
  partCount: u32,
  poserCount: u32,
  // The posers from this one on have no room for vertices of their own, and keep those of the default pose.
  deformedCount: u32,
  // Each poser has this many in `posedVertices`, and the first's start at `firstVertex`.
  vertexCount: u32,
  firstVertex: u32,
}

var<uniform> crowd: Crowd;
var<storage> nodes: array<Node>;
// Keyframes, vertices and all else of the model that is a list. Indices are kept as floats.
var<storage> numbers: array<f32>;

fn vectorAt(at: u32) -> vec3f {
  return vec3f(numbers[at], numbers[at + 1u], numbers[at + 2u]);
}
