// How the water changes something that is drawn after it: a sprite, glass or smoke.
// Optional: it is read only at pixels that see water.
import package::core::maths::unpackHalves;
import package::core::view::Ray;
import package::water::body::spanIn;
import package::water::hit::WaterHit;
import package::water::medium::{WaterFog, behindFog, waterFog};

// What the surface itself adds, and the share that it lets through.
var waterSheen: texture_2d<u32>;
// The depth of the solids alone.
var depthBehindWater: texture_2d<f32>;

fn stretchFog(hit: WaterHit, ray: Ray, depth: f32, sunlit: f32) -> WaterFog {
  let path = min(depth, hit.stretch.y) - hit.stretch.x;
  if path <= 0.0 { return WaterFog(vec3f(0.0), vec3f(1.0)); }
  let under = hit.level - ray.origin.y - ray.direction.y * hit.stretch.x;
  return waterFog(hit.stretchBody, under, normalize(ray.direction), path * length(ray.direction), sunlit);
}

// `color` is radiance times opacity, and opacity.
fn throughWater(hit: WaterHit, pixel: vec2u, ray: Ray, color: vec4f, depth: f32) -> vec4f {
  var seen = color;
  if depth > hit.surface {
    let path = (min(depth, spanIn(hit.surfaceBody, ray).y) - hit.surface) * length(ray.direction);
    if !hit.fromBelow {
      seen = vec4f(
        behindFog(waterFog(hit.surfaceBody, 0.0, normalize(ray.direction), max(path, 0.0), 1.0), seen),
        seen.a,
      );
    }
    let sheen = unpackHalves(textureLoad(waterSheen, pixel, 0));
    seen = vec4f(behindFog(WaterFog(sheen.rgb, sheen.aaa), seen), seen.a);
  }
  return vec4f(behindFog(stretchFog(hit, ray, depth, 1.0), seen), seen.a);
}
