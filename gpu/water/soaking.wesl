// What the water does to a solid's light, as the host reads it when it shades that solid.

struct Soaking {
  // These multiply the sun's light, and the sky's.
  sun: vec3f,
  sky: vec3f,
  // From 0 for dry to 1.
  wetness: f32,
}

// 1 × 1 and empty if the picture has no water.
var soakingMap: texture_2d<u32>;

fn packSoaking(soaking: Soaking) -> vec4u {
  return vec4u(pack2x16float(soaking.sun.rg), pack2x16float(soaking.sky.rg), pack2x16float(vec2f(soaking.sun.b, soaking.sky.b)), pack2x16float(vec2f(soaking.wetness, 1.0)));
}

fn soakingAt(pixel: vec2u) -> Soaking {
  let bits = textureLoad(soakingMap, min(pixel, textureDimensions(soakingMap) - 1u), 0);
  if bits.w == 0u { return Soaking(vec3f(1.0), vec3f(1.0), 0.0); }
  let blues = unpack2x16float(bits.z);
  return Soaking(vec3f(unpack2x16float(bits.x), blues.x), vec3f(unpack2x16float(bits.y), blues.y), unpack2x16float(bits.w).x);
}
