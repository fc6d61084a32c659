// Copies what depth.wesl has worked out into the host's depth buffer.
import package::core::maths::coveringCorner;

var storedDepth: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return coveringCorner(index);
}

@fragment
fn depth(@builtin(position) point: vec4f) -> @builtin(frag_depth) f32 {
  let stored = textureLoad(storedDepth, vec2u(point.xy), 0).x;
  if stored < 0.0 { discard; }
  return stored;
}
