// What the water does to a solid's light.
// Optional: with no water in view, the maps are one texel of zeros, and light is left as it is.
import package::core::maths::unpackHalves;

struct UnderwaterLight {
  // These multiply the sun's light, and the sky's.
  sun: vec3f,
  sky: vec3f,
  // From 0 for dry to 1.
  wetness: f32,
}

// The sun's factor, and 1. Then the sky's factor, and the wetness.
var underwaterSunMap: texture_2d<f32>;
var underwaterSkyMap: texture_2d<u32>;

fn underwaterLightAt(pixel: vec2u) -> UnderwaterLight {
  let sun = textureLoad(underwaterSunMap, min(pixel, textureDimensions(underwaterSunMap) - 1u), 0);
  if sun.a == 0.0 { return UnderwaterLight(vec3f(1.0), vec3f(1.0), 0.0); }
  let sky = unpackHalves(textureLoad(underwaterSkyMap, pixel, 0));
  return UnderwaterLight(sun.rgb, sky.rgb, sky.a);
}
