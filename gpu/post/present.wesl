// Copies the finished picture to the canvas. A draw does it, since a copy cannot change the order of the channels.
import package::core::maths::coveringCorner;

struct Viewport {
  corner: vec2u,
}

var<uniform> viewport: Viewport;
var picture: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return coveringCorner(index);
}

@fragment
fn copy(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  return textureLoad(picture, vec2u(pixel.xy) - viewport.corner, 0);
}
