// The shadow map of a point: six square faces, whose texels hold the plane of the nearest triangle. Unlike a depth, a
// plane is exact between texels, so a wall far thinner than their spacing still has two sides.
import package::core::maths::{packDirection, unpackDirection};

// Each face reaches this many texels past its quarter turn, so that no filter crosses to another.
const faceBorder = 2u;
const wordsPerTexel = 2u;

// Both words of a texel start with 18 bits of 1 / depth, so the greatest of each comes from the nearest triangle. The
// first ends with the high bits of that triangle's normal, and the second with the low ones. Zeros are empty.
const normalMask = 0x3fffu;
// The bits of 2⁻²⁰, the least 1 / depth. The greatest is just under 2¹².
const furthestBits = 0x35800000u;
// The share of a distance that a texel's plane may be off by.
const planeError = 6e-4;

// A vector in the axes of a face, which looks along +Z.
fn inFace(vector: vec3f, face: u32) -> vec3f {
  let turned = select(select(vector, vector.zxy, face >> 1u == 1u), vector.yzx, face >> 1u == 0u);
  return vec3f(turned.xy, select(turned.z, -turned.z, (face & 1u) != 0u));
}

fn faceToward(direction: vec3f) -> u32 {
  let size = abs(direction);
  let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
  return 2u * axis + u32(direction[axis] < 0.0);
}

// Texels from the middle of a face to the end of its quarter turn.
fn focalLength(side: u32) -> f32 {
  return f32(side / 2u - faceBorder);
}

// Where the ray through the middle of a texel is at a depth of 1.
fn headingThrough(texel: vec2i, side: u32) -> vec3f {
  return vec3f((vec2f(texel) + 0.5 - f32(side / 2u)) / focalLength(side), 1.0);
}

// `map` is the number of its first word, and its side.
fn wordOf(map: vec2u, face: u32, texel: vec2i) -> u32 {
  return map.x + ((face * map.y + u32(texel.y)) * map.y + u32(texel.x)) * wordsPerTexel;
}

// It is rounded away from the light, so that no surface is stored above itself.
fn packNearness(nearness: f32) -> u32 {
  return ((bitcast<u32>(clamp(nearness, 1e-6, 4095.0)) - furthestBits) << 4u) & ~normalMask;
}

fn unpackNearness(word: u32) -> f32 {
  return bitcast<f32>(((word & ~normalMask) >> 4u) + furthestBits);
}

fn packNormal(normal: vec3f) -> vec2u {
  let bits = vec2u(packDirection(normal));
  return ((bits >> vec2u(9u, 2u)) & vec2u(0x7fu)) | ((bits >> vec2u(18u, 11u)) & vec2u(0x3f80u));
}

fn unpackNormal(words: vec2u) -> vec3f {
  let bits = ((words & vec2u(0x7fu)) << vec2u(9u, 2u)) | ((words & vec2u(0x3f80u)) << vec2u(18u, 11u));
  return unpackDirection(bits.x | bits.y);
}
