// The textures of one material.
// Optional: they are not read for an instance whose `textureSet` is 0.
import package::core::maths::unpackDirection;
import package::core::scene::material::materials;
import package::core::scene::meshes::Vertex;
import package::core::scene::placement::placements;

// If its alpha is used, its colour is multiplied by that. If it cuts holes, the alpha of each level after the first is
// the share of its texel that is not cut.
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

// The most that the samplers stretch their filter by.
const mostAnisotropy = 8u;

// The coordinates of layout 0.
fn uvOf(instance: u32, vertex: Vertex) -> vec2f {
  let material = materials[instance];
  if material.isGround != 0u {
    return (vertex.position.xz + placements[instance].patternOffset.xz) * material.repeats + 0.5;
  }
  let across = abs(unpackDirection(vertex.normal)) > vec3f(0.5);
  let sides = select(select(material.sides.xy, material.sides.xz, across.y), material.sides.zy, across.x);
  return vertex.uv * sides * material.repeats;
}

// The share of a pixel that the base colour does not cut away. `across` and `down` lead to the next pixels.
fn coverAt(uv: vec2f, across: vec2f, down: vec2f, vertexAlpha: f32, cutoff: f32) -> f32 {
  let size = vec2f(textureDimensions(baseColorMap));
  let spans = vec2f(length(across * size), length(down * size));
  let texels = max(min(spans.x, spans.y), max(spans.x, spans.y) / f32(mostAnisotropy));
  if texels < 1.5 || cutoff == 0.0 {
    return f32(vertexAlpha * textureSampleLevel(baseColorMap, baseColorSampler, uv, 0.0).a >= cutoff);
  }
  let widening = max(2.0 / texels, 1.0);
  let cover = textureSampleGrad(baseColorMap, baseColorSampler, uv, across * widening, down * widening).a;
  return cover * f32(vertexAlpha >= cutoff);
}
