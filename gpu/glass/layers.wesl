// The transparent surfaces at each pixel, lit, nearest first.
// Optional: with none in view, their count is 0.
import package::core::view::skyDepth;

struct Layers {
  count: u32,
}

var<uniform> layers: Layers;
// Radiance times opacity, and opacity.
var layerRadiance: texture_2d_array<f32>;
var layerDepth: texture_2d_array<f32>;

fn layerDepthAt(pixel: vec2u, layer: u32) -> f32 {
  if layer >= layers.count { return skyDepth; }
  return textureLoad(layerDepth, pixel, layer, 0).x;
}
