// The material of each instance, kept from frame to frame.

struct Material {
  color: vec3f,
  opacity: f32,
  emissive: vec3f,
  roughness: f32,
  surface: u32,
  metallic: f32,
  specular: f32,
  normalScale: f32,
  occlusionStrength: f32,
  // Texels with less alpha than this are holes.
  cutoff: f32,
  // Whether textures and vertex colours give it alpha.
  blends: u32,
  hasNormals: u32,
  hasTangents: u32,
  isBox: u32,
  isTerrain: u32,
  // 0 if it has no textures.
  textureSet: u32,
  // A plane or a terrain, on which textures are laid by position.
  isGround: u32,
  isUnlit: u32,
  // The share of light that its transmission lets through, for its shadow.
  clearness: f32,
  // How often textures repeat across a mesh's coordinates, or in each metre of ground.
  repeats: vec2f,
  // Of a box, its size along each axis. The sides of each face multiply `repeats`.
  sides: vec3f,
  // Where its mesh's further texture coordinates start, counted from the mesh's first index, and the words in each set.
  moreUvs: vec2u,
  // The entity that it belongs to.
  id: u32,
}

var<storage> materials: array<Material>;

const plainSurface = 0u;
const grasslandSurface = 1u;
const soilSurface = 2u;
const rockSurface = 3u;
const concreteSurface = 4u;
const planksSurface = 5u;
const wornPaintSurface = 6u;
const tilesSurface = 7u;
const masonrySurface = 8u;
const foliageSurface = 9u;
const highlandSurface = 10u;
const sandSurface = 11u;
const fractureSurface = 12u;
