// What each pixel's ray meets of the water, and how that is stored between passes. It may pass through one stretch
// of water, then meet one surface and, if that is seen from above, go on through the water under it.
import package::common::maths::{packDirection, unpackDirection};
import package::common::view::skyDepth;

struct Sight {
  // Depths. The surface is at `skyDepth` if there is none, and the stretch is empty if it ends where it starts.
  stretch: vec2f,
  surface: f32,
  stretchBody: u32,
  surfaceBody: u32,
  fromBelow: bool,
  // The height of the surface over the stretch.
  level: f32,
  // Upward, with ripples.
  normal: vec3f,
  // The mean square slope of its microfacets.
  spread: f32,
  foam: f32,
  // How thick the bubbles and silt under it are, from 0 to 1.
  bubbles: f32,
  // From 0 at the shore to 1.
  presence: f32,
}

// Both are 1 × 1 if the picture has no water. The second is written only where there is a stretch.
var sightFirst: texture_2d<u32>;
var sightSecond: texture_2d<u32>;

fn hasStretch(sight: Sight) -> bool {
  return sight.stretch.y > sight.stretch.x;
}

fn packSurface(sight: Sight) -> vec4u {
  let look = (pack2x16float(vec2f(sight.spread, 0.0)) << 16u) | pack4x8unorm(vec4f(sight.foam, sight.presence, 0.0, 0.0));
  let more = (sight.surfaceBody << 10u) | (u32(hasStretch(sight)) << 9u) | (u32(sight.fromBelow) << 8u) | u32(255.0 * sight.bubbles);
  return vec4u(bitcast<u32>(sight.surface), packDirection(sight.normal), look, more);
}

fn packStretch(sight: Sight) -> vec4u {
  return vec4u(bitcast<vec3u>(vec3f(sight.stretch, sight.level)), sight.stretchBody);
}

fn sightAt(pixel: vec2u) -> Sight {
  var sight = Sight();
  sight.surface = skyDepth;
  if any(pixel >= textureDimensions(sightFirst)) { return sight; }
  let first = textureLoad(sightFirst, pixel, 0);
  // A texture that was never written holds zeros.
  if first.x == 0u { return sight; }
  var second = vec4u(0u);
  if bool(first.w & 512u) { second = textureLoad(sightSecond, pixel, 0); }
  let look = unpack4x8unorm(first.z);
  return Sight(bitcast<vec2f>(second.xy), bitcast<f32>(first.x), second.w, first.w >> 10u, bool(first.w & 256u), bitcast<f32>(second.z), unpackDirection(first.y), unpack2x16float(first.z).y, look.x, unpack4x8unorm(first.w).x, look.y);
}
