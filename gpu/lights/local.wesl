// Point lights and decals, and which of them reach a pixel.
import package::core::maths::square;

struct PointLight {
  position: vec3f,
  range: f32,
  intensity: vec3f,
  radius: f32,
  // Of a spot: a plane's equation, which gives how far a direction from it is outside the full beam. Otherwise zeros.
  beam: vec4f,
  // Where its shadow map starts in `localWords`, and the side of a face; zeros if it has none.
  map: vec2u,
}

struct Decal {
  // Each axis is divided by its half extent, so that the box runs from −1 to 1.
  axes: mat3x3f,
  position: vec3f,
  kind: u32,
  color: vec3f,
  opacity: f32,
  seed: u32,
  // Its layer of `decalMaps`, counted from 1; 0 if it has no texture.
  layer: u32,
  // Of a blast's mark: where the ids of the solids that it is on start and end in `localWords`, in rising order, and
  // the shadow map of its source. Otherwise zeros.
  solids: vec2u,
  source: vec3f,
  map: vec2u,
}

// Each bin has `words` words of bits: first the lights', then the decals'.
struct Bins {
  columns: u32,
  lightWords: u32,
  words: u32,
}

var<storage> pointLights: array<PointLight>;
var<storage> decals: array<Decal>;
// The bins, then lists of solids, then shadow maps. They share a buffer because some shaders can bind no more.
var<storage> localWords: array<u32>;
var<uniform> bins: Bins;

// Pixels along a side of a bin.
const binSide = 32u;

fn bitsAt(pixel: vec2u, word: u32) -> u32 {
  return localWords[pixel.x / binSide * bins.words + word] & localWords[
    (bins.columns + pixel.y / binSide) * bins.words + word
  ];
}

// Inverse square, windowed to reach 0 at the range (Karis 2013).
fn irradianceFrom(light: PointLight, offset: vec3f) -> vec3f {
  let squared = dot(offset, offset);
  let outside = dot(light.beam, vec4f(-offset * inverseSqrt(squared + 1e-12), 1.0));
  return light.intensity * square(saturate(1.0 - outside))
    * square(saturate(1.0 - square(squared / square(light.range)))) / (squared + square(light.radius));
}
