// What each pixel's ray meets of the water, and how that is stored between passes. It may pass through one stretch
// of water, then meet one surface and, if that is seen from above, go on through the water under it.
import package::common::maths::{packDirection, unpackDirection};
import package::common::view::skyDepth;

struct Sight {
  // Depths. The surface is at `skyDepth` if there is none, and the stretch is empty if it ends where it starts.
  stretch: vec2f,
  surface: f32,
  // Where the ray leaves the box of the water under the surface.
  beyond: f32,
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
  // From 0 at the shore to 1.
  presence: f32,
}

// Both are 1 × 1 if the picture has no water.
var sightFirst: texture_2d<u32>;
var sightSecond: texture_2d<u32>;

fn packDepths(sight: Sight) -> vec4u {
  return bitcast<vec4u>(vec4f(sight.stretch, sight.surface, sight.beyond));
}

fn packLook(sight: Sight) -> vec4u {
  let bodies = (sight.stretchBody << 16u) | (sight.surfaceBody << 1u) | u32(sight.fromBelow);
  let look = (pack2x16float(vec2f(sight.spread, 0.0)) << 16u) | pack4x8unorm(vec4f(sight.foam, sight.presence, 0.0, 0.0));
  return vec4u(packDirection(sight.normal), bodies, look, bitcast<u32>(sight.level));
}

fn sightAt(pixel: vec2u) -> Sight {
  var sight = Sight();
  sight.surface = skyDepth;
  if any(pixel >= textureDimensions(sightFirst)) { return sight; }
  let depths = bitcast<vec4f>(textureLoad(sightFirst, pixel, 0));
  // A texture that was never written holds zeros.
  if depths.z == 0.0 { return sight; }
  let second = textureLoad(sightSecond, pixel, 0);
  let look = unpack4x8unorm(second.z);
  return Sight(depths.xy, depths.z, depths.w, second.y >> 16u, (second.y & 0xffffu) >> 1u, bool(second.y & 1u), bitcast<f32>(second.w), unpackDirection(second.x), unpack2x16float(second.z).y, look.x, look.y);
}
