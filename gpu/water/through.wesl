// How the water changes something that is drawn after it: a sprite, glass or smoke.
import package::common::view::Ray;
import package::water::body::spanIn;
import package::water::medium::{Veil, noVeil, veiled, waterVeil};
import package::water::sight::Sight;

// What the surface itself adds, and the share that it lets through.
var waterSheen: texture_2d<f32>;

fn stretchVeil(sight: Sight, ray: Ray, depth: f32, sunlit: f32) -> Veil {
  let path = min(depth, sight.stretch.y) - sight.stretch.x;
  if path <= 0.0 { return noVeil; }
  let under = sight.level - ray.origin.y - ray.direction.y * sight.stretch.x;
  return waterVeil(sight.stretchBody, under, normalize(ray.direction), path * length(ray.direction), sunlit);
}

// `color` is radiance times opacity, and opacity.
fn throughWater(sight: Sight, pixel: vec2u, ray: Ray, color: vec4f, depth: f32) -> vec4f {
  var seen = color;
  if depth > sight.surface {
    let path = (min(depth, spanIn(sight.surfaceBody, ray).y) - sight.surface) * length(ray.direction);
    if !sight.fromBelow { seen = vec4f(veiled(waterVeil(sight.surfaceBody, 0.0, normalize(ray.direction), max(path, 0.0), 1.0), seen), seen.a); }
    let sheen = textureLoad(waterSheen, pixel, 0);
    seen = vec4f(veiled(Veil(sheen.rgb, sheen.aaa), seen), seen.a);
  }
  return vec4f(veiled(stretchVeil(sight, ray, depth, 1.0), seen), seen.a);
}
