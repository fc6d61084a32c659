// The flames at each pixel, as one layer that is put in order with smoke and particles.
// Optional: with no flames, there is no layer.
import package::core::maths::unpackHalves;
import package::core::view::{skyDepth, view};

// Under the picture's rows are those of its mirror image in water, if it has one.
var flameLayer: texture_2d<u32>;

struct FlamePixel {
  // Radiance, and the share of what is behind that it hides.
  color: vec4f,
  // The pixels by which the hot air shifts what is behind it.
  shift: vec2f,
  // `skyDepth` where there are none.
  depth: f32,
}

fn packFlames(flames: FlamePixel) -> vec4u {
  let color = vec2u(pack2x16float(flames.color.rg), pack2x16float(flames.color.ba));
  return vec4u(color, pack2x16float(flames.shift), bitcast<u32>(flames.depth));
}

fn flamesAt(pixel: vec2u, isMirrored: bool) -> FlamePixel {
  let texel = pixel + vec2u(0u, select(0u, u32(view.size.y), isMirrored));
  var bits = vec4u(0u);
  if all(texel < textureDimensions(flameLayer)) { bits = textureLoad(flameLayer, texel, 0); }
  // A texture that stands in for a missing one may have an alpha of 1.
  return FlamePixel(unpackHalves(bits), unpack2x16float(bits.z), select(bitcast<f32>(bits.w), skyDepth, bits.w <= 1u));
}
