// Works out the matrix of each carrier of each poser, in its model's frame, and places the parts that move.
// The first carriers are those parts, and the rest are the joints of skins.
import package::animation::rig::{crowd, nodes};
import package::core::scene::moved::{MovedPart, hiddenPart, modelPart, strokePart};

struct Carrier {
  // From what it carries into its node's frame, or with no node into the model's.
  inner: mat4x4f,
  node: i32,
  isStroke: u32,
  // For a part that has vertices of its own: where they start among its poser's, counted from 1.
  firstVertex: u32,
}

var<storage> carriers: array<Carrier>;
var<storage> locals: array<mat4x4f>;
// For each part of each poser, its place in `movedParts`, counted from 1; 0 if it is not drawn.
var<storage> places: array<u32>;
var<storage, read_write> matricesOut: array<mat4x4f>;
var<storage, read_write> movedOut: array<MovedPart>;

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let poser = invocation.y;
  if invocation.x >= crowd.carrierCount || poser >= crowd.poserCount { return; }
  let carrier = carriers[invocation.x];
  var matrix = carrier.inner;
  for (var node = carrier.node; node >= 0; node = nodes[node].parent) {
    matrix = locals[poser * crowd.nodeCount + u32(node)] * matrix;
  }
  matricesOut[poser * crowd.carrierCount + invocation.x] = matrix;
  if invocation.x >= crowd.partCount { return; }
  let place = places[poser * crowd.partCount + invocation.x];
  if place == 0u { return; }
  var part = MovedPart();
  part.matrix = matrix;
  part.kind = modelPart;
  part.isPosed = u32(carrier.firstVertex != 0u && poser < crowd.deformedCount);
  part.baseVertex = crowd.firstVertex + poser * crowd.vertexCount + carrier.firstVertex - 1u;
  if carrier.isStroke != 0u {
    part.matrix = mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
    part.kind = select(hiddenPart, strokePart, part.isPosed != 0u);
  }
  movedOut[place - 1u] = part;
}
