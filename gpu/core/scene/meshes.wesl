// Every mesh, in one pair of buffers.

struct Vertex {
  position: vec3f,
  // Normals and tangents are packed by `packDirection`. The tangent's lowest bit is the sign of the bitangent.
  normal: u32,
  uv: vec2f,
  // The square root of each channel, in a byte, so that dark colours keep their steps.
  color: u32,
  tangent: u32,
}

var<storage> vertices: array<Vertex>;
// After a mesh's indices come the bits of its further texture coordinates, if it has any.
var<storage> indices: array<u32>;

fn colorOf(vertex: Vertex) -> vec4f {
  let root = unpack4x8unorm(vertex.color);
  return root * root;
}
