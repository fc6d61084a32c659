// Each instance as it is drawn in this frame: relative to the camera, and with its level of detail chosen.
import package::core::scene::meshes::{Vertex, indices, vertices};
import package::core::scene::posed::posedVertices;

struct Instance {
  matrix: mat4x4f,
  firstIndex: u32,
  baseVertex: u32,
  mirrored: u32,
  // As in `Placement`.
  stretch: f32,
  // These three are as in `MovedPart`. The shift takes the number of a vertex of its mesh to that of its own.
  isPosed: u32,
  vertexShift: u32,
  relief: u32,
  // 0 for a part that is not drawn.
  triangleCount: u32,
  // The centre and the radius of a ball that holds it.
  ball: vec4f,
}

var<storage> instances: array<Instance>;

// `index` counts through the vertices of all meshes.
fn vertexAt(instance: u32, index: u32) -> Vertex {
  let own = index + instances[instance].vertexShift;
  if instances[instance].isPosed != 0u { return posedVertices[own]; }
  var vertex = vertices[own];
  vertex.position.y += sign(vertex.position.y) * instances[instance].stretch;
  return vertex;
}

// Under a mirror the corners are taken in the other order, so that the front stays counter-clockwise.
fn indexOf(instance: u32, triangle: u32, corner: u32) -> u32 {
  let turned = select(corner, 2u - corner, instances[instance].mirrored != 0u);
  return indices[instances[instance].firstIndex + triangle * 3u + turned];
}

fn vertexOf(instance: u32, triangle: u32, corner: u32) -> Vertex {
  return vertexAt(instance, instances[instance].baseVertex + indexOf(instance, triangle, corner));
}
