// The textures of decals, all at one size, with their colour multiplied by their alpha.
// Optional: it is read only for a decal that has a layer.
import package::core::samplers::clampSampler;
import package::lights::local::Decal;

var decalMaps: texture_2d_array<f32>;

// What multiplies a decal's colour and opacity at a point. `footprint` is the metres that a pixel covers there.
fn decalTexel(decal: Decal, position: vec3f, footprint: f32) -> vec4f {
  if decal.layer == 0u { return vec4f(1.0); }
  let uv = ((position - decal.position) * decal.axes).xz * 0.5 + 0.5;
  let texels = 0.5 * f32(textureDimensions(decalMaps).x) * footprint
    * max(length(decal.axes[0]), length(decal.axes[2]));
  let texel = textureSampleLevel(decalMaps, clampSampler, uv, decal.layer - 1u, log2(max(texels, 1.0)));
  return vec4f(min(texel.rgb / max(texel.a, 1e-4), vec3f(1.0)), texel.a);
}
