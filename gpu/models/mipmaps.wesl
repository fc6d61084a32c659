// Halves a texture. Colours are averaged as light, and so are read through an sRGB view and encoded again.
import package::core::maths::srgbFromLinear;
import package::core::samplers::clampSampler;

var larger: texture_2d<f32>;
var smaller: texture_storage_2d<rgba8unorm, write>;

fn averageAt(texel: vec2u) -> vec4f {
  return textureSampleLevel(larger, clampSampler, (vec2f(texel) + 0.5) / vec2f(textureDimensions(smaller)), 0.0);
}

@compute @workgroup_size(8, 8)
fn halveData(@builtin(global_invocation_id) texel: vec3u) {
  if any(texel.xy >= textureDimensions(smaller)) { return; }
  textureStore(smaller, texel.xy, averageAt(texel.xy));
}

@compute @workgroup_size(8, 8)
fn halveColor(@builtin(global_invocation_id) texel: vec3u) {
  if any(texel.xy >= textureDimensions(smaller)) { return; }
  let average = averageAt(texel.xy);
  textureStore(smaller, texel.xy, vec4f(srgbFromLinear(average.rgb), average.a));
}
