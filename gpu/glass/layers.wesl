// The transparent surfaces at each pixel, lit, nearest first.
// Optional: with none in view, their count is 0.
import package::core::view::skyDepth;

struct Layers {
  count: u32,
  // Whether any of them has transmission.
  isTinted: u32,
}

var<uniform> layers: Layers;
// Radiance times opacity, and opacity. If they are tinted, as many more layers follow, which `layerTintAt` reads.
var layerRadiance: texture_2d_array<f32>;
var layerDepth: texture_2d_array<f32>;

fn layerDepthAt(pixel: vec2u, layer: u32) -> f32 {
  if layer >= layers.count { return skyDepth; }
  return textureLoad(layerDepth, pixel, layer, 0).x;
}

// What to add to a layer's opacity for each channel, and the roughness with which it blurs what is behind it.
fn layerTintAt(pixel: vec2u, layer: u32) -> vec4f {
  if layers.isTinted == 0u { return vec4f(0.0); }
  return textureLoad(layerRadiance, pixel, layers.count + layer, 0);
}
