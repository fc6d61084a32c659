// What each pixel's ray meets of the water, and how that is stored between passes. It may pass through one stretch
// of water, then meet one surface and, if that is seen from above, go on through the water under it.
// Optional: with no water in view, no ray meets any.
import package::core::maths::{packDirection, unpackDirection};
import package::core::view::skyDepth;

struct WaterHit {
  // These two are depths. The surface is at `skyDepth` if there is none, and the stretch is empty if it ends where it
  // starts.
  stretch: vec2f,
  surface: f32,
  stretchBody: u32,
  surfaceBody: u32,
  fromBelow: bool,
  // The height of the surface over the stretch.
  level: f32,
  // The surface's upward normal, with its ripples.
  normal: vec3f,
  // The mean square slope of its microfacets.
  spread: f32,
  foam: f32,
  // How thick the bubbles and silt under it are, from 0 to 1.
  bubbles: f32,
  // How fully the surface shows: 0 at the shoreline, rising to 1 in deeper water.
  presence: f32,
}

// The second is written only where there is a stretch.
var waterHitFirst: texture_2d<u32>;
var waterHitSecond: texture_2d<u32>;

fn hasStretch(hit: WaterHit) -> bool {
  return hit.stretch.y > hit.stretch.x;
}

fn packSurface(hit: WaterHit) -> vec4u {
  let look = (pack2x16float(vec2f(hit.spread, 0.0)) << 16u) | pack4x8unorm(vec4f(hit.foam, hit.presence, 0.0, 0.0));
  let more = (hit.surfaceBody << 10u) | (u32(hasStretch(hit)) << 9u) | (u32(hit.fromBelow) << 8u)
    | u32(255.0 * hit.bubbles);
  return vec4u(bitcast<u32>(hit.surface), packDirection(hit.normal), look, more);
}

fn packStretch(hit: WaterHit) -> vec4u {
  return vec4u(bitcast<vec3u>(vec3f(hit.stretch, hit.level)), hit.stretchBody);
}

fn waterHitAt(pixel: vec2u) -> WaterHit {
  var hit = WaterHit();
  hit.surface = skyDepth;
  if any(pixel >= textureDimensions(waterHitFirst)) { return hit; }
  let first = textureLoad(waterHitFirst, pixel, 0);
  // A texture that was never written holds zeros.
  if first.x == 0u { return hit; }
  var second = vec4u(0u);
  if bool(first.w & 512u) { second = textureLoad(waterHitSecond, pixel, 0); }
  let look = unpack4x8unorm(first.z);
  return WaterHit(
    bitcast<vec2f>(second.xy),
    bitcast<f32>(first.x),
    second.w,
    first.w >> 10u,
    bool(first.w & 256u),
    bitcast<f32>(second.z),
    unpackDirection(first.y),
    unpack2x16float(first.z).y,
    look.x,
    unpack4x8unorm(first.w).x,
    look.y,
  );
}
