// Makes a level of a texture from a larger one. Colours are averaged as light, and so are read through an sRGB view and
// encoded again.
import package::core::maths::srgbFromLinear;
import package::core::samplers::clampSampler;

struct Reduction {
  isColor: u32,
  // Whether to multiply each texel's colour by its alpha first.
  multiplies: u32,
  // If this is not 0, alpha is first made 1 from here up and 0 below.
  cutoff: f32,
}

var<uniform> reduction: Reduction;
var larger: texture_2d<f32>;
var smaller: texture_storage_2d<rgba8unorm, write>;

fn store(texel: vec2u, value: vec4f) {
  textureStore(smaller, texel, vec4f(select(value.rgb, srgbFromLinear(value.rgb), reduction.isColor != 0u), value.a));
}

// Each texel counts by how much of it lies under the new one, so that an odd size loses nothing.
@compute @workgroup_size(8, 8)
fn reduce(@builtin(global_invocation_id) texel: vec3u) {
  let size = textureDimensions(smaller);
  if any(texel.xy >= size) { return; }
  let ratio = vec2f(textureDimensions(larger)) / vec2f(size);
  let low = vec2f(texel.xy) * ratio;
  let high = low + ratio;
  var total = vec4f(0.0);
  for (var y = floor(low.y); y < high.y; y += 1.0) {
    for (var x = floor(low.x); x < high.x; x += 1.0) {
      var value = textureLoad(larger, min(vec2u(vec2f(x, y)), textureDimensions(larger) - 1u), 0);
      if reduction.cutoff > 0.0 { value.a = f32(value.a >= reduction.cutoff); }
      if reduction.multiplies != 0u { value = vec4f(value.rgb * value.a, value.a); }
      let overlap = min(vec2f(x, y) + 1.0, high) - max(vec2f(x, y), low);
      total += value * overlap.x * overlap.y;
    }
  }
  store(texel.xy, total / (ratio.x * ratio.y));
}

// Copies a texture that has all its levels to any size.
@compute @workgroup_size(8, 8)
fn resize(@builtin(global_invocation_id) texel: vec3u) {
  let size = vec2f(textureDimensions(smaller));
  if any(vec2f(texel.xy) >= size) { return; }
  let ratio = vec2f(textureDimensions(larger)) / size;
  let level = log2(max(max(ratio.x, ratio.y), 1.0));
  store(texel.xy, textureSampleLevel(larger, clampSampler, (vec2f(texel.xy) + 0.5) / size, level));
}
