// Each instance as it is drawn in this frame: relative to the camera, and with its level of detail chosen.
import package::core::scene::meshes::{Vertex, indices, vertices};

struct Instance {
  matrix: mat4x4f,
  firstIndex: u32,
  baseVertex: u32,
  mirrored: u32,
  // As in `Placement`.
  stretch: f32,
}

var<storage> instances: array<Instance>;

// `index` counts through the vertices of all meshes.
fn vertexAt(instance: u32, index: u32) -> Vertex {
  var vertex = vertices[index];
  vertex.position.y += sign(vertex.position.y) * instances[instance].stretch;
  return vertex;
}

// Under a mirror the corners are taken in the other order, so that the front stays counter-clockwise.
fn vertexOf(instance: u32, triangle: u32, corner: u32) -> Vertex {
  let turned = select(corner, 2u - corner, instances[instance].mirrored != 0u);
  let index = indices[instances[instance].firstIndex + triangle * 3u + turned];
  return vertexAt(instance, instances[instance].baseVertex + index);
}
