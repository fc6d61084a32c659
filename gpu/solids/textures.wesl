// The textures of one material.
// Optional: they are not read for an instance whose `textureSet` is 0.

var baseColorMap: texture_2d<f32>;
var baseColorSampler: sampler;
var normalMap: texture_2d<f32>;
var normalSampler: sampler;
var roughnessMetalMap: texture_2d<f32>;
var roughnessMetalSampler: sampler;
var emissiveMap: texture_2d<f32>;
var emissiveSampler: sampler;
var occlusionMap: texture_2d<f32>;
var occlusionSampler: sampler;
