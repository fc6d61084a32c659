// What the water does to a solid's light.
// Optional: with no water in view, the map is one texel of zeros, and light is left as it is.

struct UnderwaterLight {
  // These multiply the sun's light, and the sky's.
  sun: vec3f,
  sky: vec3f,
  // From 0 for dry to 1.
  wetness: f32,
}

var underwaterLightMap: texture_2d<u32>;

fn packUnderwaterLight(underwater: UnderwaterLight) -> vec4u {
  return vec4u(
    pack2x16float(underwater.sun.rg),
    pack2x16float(underwater.sky.rg),
    pack2x16float(vec2f(underwater.sun.b, underwater.sky.b)),
    pack2x16float(vec2f(underwater.wetness, 1.0)),
  );
}

fn underwaterLightAt(pixel: vec2u) -> UnderwaterLight {
  let bits = textureLoad(underwaterLightMap, min(pixel, textureDimensions(underwaterLightMap) - 1u), 0);
  if bits.w == 0u { return UnderwaterLight(vec3f(1.0), vec3f(1.0), 0.0); }
  let blues = unpack2x16float(bits.z);
  return UnderwaterLight(
    vec3f(unpack2x16float(bits.x), blues.x),
    vec3f(unpack2x16float(bits.y), blues.y),
    unpack2x16float(bits.w).x,
  );
}
