// Solids as the GPU holds them: every mesh in one pair of buffers, and a list of where each is drawn.

struct Vertex {
  position: vec3f,
  normal: u32,
  uv: vec2f,
  color: u32,
  tangent: u32,
}

struct Instance {
  matrix: mat4x4f,
  color: vec3f,
  opacity: f32,
  emissive: vec3f,
  roughness: f32,
  patternOffset: vec3f,
  surface: u32,
  metallic: f32,
  specular: f32,
  normalScale: f32,
  occlusionStrength: f32,
  cutoff: f32,
  blends: u32,
  hasNormals: u32,
  hasTangents: u32,
  mirrored: u32,
  doubleSided: u32,
  isBox: u32,
  isTerrain: u32,
  // 0 for none.
  textureSet: u32,
  firstIndex: u32,
  baseVertex: u32,
  id: u32,
}

var<storage> vertices: array<Vertex>;
var<storage> indices: array<u32>;
var<storage> instances: array<Instance>;
var baseColorMap: texture_2d<f32>;
var baseColorSampler: sampler;

// Under a mirror the corners are taken in the other order, so that the front stays counter-clockwise.
fn vertexOf(instance: u32, triangle: u32, corner: u32) -> Vertex {
  let turned = select(corner, 2u - corner, instances[instance].mirrored != 0u);
  return vertices[instances[instance].baseVertex + indices[instances[instance].firstIndex + triangle * 3u + turned]];
}

fn colorOf(vertex: Vertex) -> vec4f {
  let root = unpack4x8unorm(vertex.color);
  return root * root;
}
