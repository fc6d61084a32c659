// How the water changes something that is drawn after it: a sprite, glass or smoke.
// Optional: it is read only at pixels that see water.
import package::core::maths::{largestHalf, unpackHalves};
import package::core::view::{Ray, rayThrough, skyDepth};
import package::water::body::spanIn;
import package::water::hit::{WaterHit, hasStretch, waterHitAt};
import package::water::medium::{WaterFog, behindFog, waterFog};

// X and Y have what the surface itself adds, and the share that it lets through. Z and W have the spray.
var waterSheen: texture_2d<u32>;
// The depth of the solids alone.
var depthBehindWater: texture_2d<f32>;

// Droplets and falling water, as one layer at their mean depth.
struct Spray {
  radiance: vec3f,
  opacity: f32,
  depth: f32,
}

fn packSpray(spray: Spray) -> vec2u {
  let brightest = max(max(spray.radiance.r, spray.radiance.g), max(spray.radiance.b, 1e-9));
  return vec2u(
    pack4x8unorm(vec4f(spray.radiance / brightest, spray.opacity)),
    pack2x16float(min(vec2f(brightest, spray.depth), vec2f(largestHalf))),
  );
}

fn unpackSpray(words: vec2u) -> Spray {
  let color = unpack4x8unorm(words.x);
  let sizes = unpack2x16float(words.y);
  return Spray(color.rgb * sizes.x, color.a, select(skyDepth, sizes.y, color.a > 0.0));
}

// All the water along one pixel's ray.
struct SeenWater {
  hit: WaterHit,
  sprayDepth: f32,
  // Nothing nearer than this is changed by it.
  clearUntil: f32,
}

fn waterSeenAt(pixel: vec2u) -> SeenWater {
  let hit = waterHitAt(pixel);
  var sprayDepth = skyDepth;
  if all(pixel < textureDimensions(waterSheen)) {
    sprayDepth = unpackSpray(textureLoad(waterSheen, pixel, 0).zw).depth;
  }
  return SeenWater(hit, sprayDepth, select(min(hit.surface, sprayDepth), 0.0, hasStretch(hit)));
}

fn stretchFog(hit: WaterHit, ray: Ray, depth: f32, sunlit: f32) -> WaterFog {
  let path = min(depth, hit.stretch.y) - hit.stretch.x;
  if path <= 0.0 { return WaterFog(vec3f(0.0), vec3f(1.0)); }
  let under = hit.level - ray.origin.y - ray.direction.y * hit.stretch.x;
  return waterFog(hit.stretchBody, under, normalize(ray.direction), path * length(ray.direction), sunlit);
}

// `color` is radiance times opacity, and opacity.
fn throughWater(water: SeenWater, pixel: vec2u, color: vec4f, depth: f32) -> vec4f {
  if depth <= water.clearUntil { return color; }
  let hit = water.hit;
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let stored = textureLoad(waterSheen, pixel, 0);
  var seen = color;
  if depth > hit.surface {
    let path = (min(depth, spanIn(hit.surfaceBody, ray).y) - hit.surface) * length(ray.direction);
    if !hit.fromBelow {
      seen = vec4f(
        behindFog(waterFog(hit.surfaceBody, 0.0, normalize(ray.direction), max(path, 0.0), 1.0), seen),
        seen.a,
      );
    }
    let sheen = unpackHalves(stored);
    seen = vec4f(behindFog(WaterFog(sheen.rgb, sheen.aaa), seen), seen.a);
  }
  let spray = unpackSpray(stored.zw);
  let dimmed = behindFog(stretchFog(hit, ray, depth, 1.0), seen);
  return vec4f(mix(dimmed, spray.radiance * seen.a, spray.opacity * f32(depth > spray.depth)), seen.a);
}
