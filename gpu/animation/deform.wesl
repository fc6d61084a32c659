// Writes the vertices of one part for each poser: morphed, then skinned. components/rig/deform.ts does the same for the
// simulation.
import package::animation::rig::{crowd, numbers, vectorAt};
import package::core::maths::packDirection;
import package::core::scene::meshes::{Vertex, vertices};
import package::core::view::{pixelSize, view};

// All that starts with `first` is in `numbers`, unless it says otherwise.
struct Part {
  // From the model's frame to the part's own in the default pose, where a skinned part's vertices are kept.
  fromModel: mat4x4f,
  // Its mesh in `vertices`, and its copy among each poser's in `posedVertices`.
  baseVertex: u32,
  firstPosed: u32,
  cornerCount: u32,
  carrier: u32,
  // The stored vertices. A position, a normal and a tangent follow each other, as far as it has them.
  firstStored: u32,
  storedCount: u32,
  attributeCount: u32,
  // For each morph target, a list of offsets that is laid out as the stored vertices are follows those.
  targetCount: u32,
  // Among its poser's weights.
  firstWeight: u32,
  // Pairs of a joint and its weight, and the carrier of the first joint.
  firstInfluence: u32,
  influences: u32,
  firstJoint: u32,
  // Of a stroke, the ends of its lines.
  firstEnd: u32,
}

var<uniform> part: Part;
var<storage> matrices: array<mat4x4f>;
var<storage> weights: array<f32>;
// For strokes, each poser's matrix to the camera's place.
var<storage> placings: array<mat4x4f>;
var<storage, read_write> posedOut: array<Vertex>;

// The columns of these are a vertex's position, normal and tangent.
fn storedAt(list: u32, vertex: u32) -> mat3x3f {
  let at = part.firstStored + (list * part.storedCount + vertex) * part.attributeCount * 3u;
  let last = 3u * (part.attributeCount - 1u);
  return mat3x3f(vectorAt(at), vectorAt(at + min(3u, last)), vectorAt(at + last));
}

fn carried(matrix: mat4x4f, vertex: mat3x3f) -> mat3x3f {
  let axes = mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
  let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  let normal = cofactors * vertex[1] * select(1.0, -1.0, dot(cofactors[0], axes[0]) < 0.0);
  return mat3x3f(axes * vertex[0] + matrix[3].xyz, normal, axes * vertex[2]);
}

fn deformed(poser: u32, index: u32) -> mat3x3f {
  var vertex = storedAt(0u, index);
  for (var list = 1u; list <= part.targetCount; list++) {
    let weight = weights[poser * crowd.weightCount + part.firstWeight + list - 1u];
    if weight != 0.0 { vertex += weight * storedAt(list, index); }
  }
  if part.influences == 0u { return vertex; }
  var skin = mat4x4f();
  for (var slot = 0u; slot < part.influences; slot++) {
    let at = part.firstInfluence + 2u * (index * part.influences + slot);
    if numbers[at + 1u] == 0.0 { continue; }
    skin += numbers[at + 1u] * matrices[poser * crowd.carrierCount + part.firstJoint + u32(numbers[at])];
  }
  return carried(part.fromModel * skin, vertex);
}

// Colours and texture coordinates are the mesh's own.
fn store(poser: u32, corner: u32, posed: mat3x3f) {
  var vertex = vertices[part.baseVertex + corner];
  vertex.position = posed[0];
  if part.attributeCount > 1u && any(posed[1] != vec3f(0.0)) { vertex.normal = packDirection(posed[1]); }
  if part.attributeCount > 2u && any(posed[2] != vec3f(0.0)) {
    vertex.tangent = (packDirection(posed[2]) & 0xfffffffeu) | (vertex.tangent & 1u);
  }
  posedOut[crowd.firstVertex + poser * crowd.vertexCount + part.firstPosed + corner] = vertex;
}

@compute @workgroup_size(64)
fn deform(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x < part.cornerCount { store(invocation.y, invocation.x, deformed(invocation.y, invocation.x)); }
}

// One invocation for each line. Its corners are moved half a pixel to each side, and a point's along it too.
@compute @workgroup_size(64)
fn widen(@builtin(global_invocation_id) invocation: vec3u) {
  let line = invocation.x;
  let poser = invocation.y;
  if 4u * line >= part.cornerCount { return; }
  let placing = placings[poser] * matrices[poser * crowd.carrierCount + part.carrier];
  var ends = array<mat3x3f, 2>();
  for (var end = 0u; end < 2u; end++) {
    ends[end] = carried(placing, deformed(poser, u32(numbers[part.firstEnd + 2u * line + end])));
  }
  let sight = select(ends[0][0], view.forward, view.orthographic != 0u);
  let square = cross(sight, ends[1][0] - ends[0][0]);
  let flattened = square - view.forward * dot(square, view.forward);
  let isPoint = dot(flattened, flattened) < 1e-20;
  let sideways = select(normalize(flattened), view.up, isPoint);
  for (var corner = 0u; corner < 4u; corner++) {
    var posed = ends[corner >> 1u];
    let sides = vec2f(vec2u(corner & 1u, corner >> 1u)) - 0.5;
    posed[0] += (sideways * sides.x + view.right * sides.y * f32(isPoint)) * pixelSize(dot(posed[0], view.forward));
    store(poser, 4u * line + corner, posed);
  }
}
