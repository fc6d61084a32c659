// Follows a ray that the surface has bent down into the water, through the picture's depth. Places on it are given by
// their drop, which is the metres that they lie under the point where it went in.
import package::core::depth::depthAt;
import package::core::maths::square;
import package::core::view::{Ray, pixelOf, pointAt, view};
import package::water::body::{spanIn, waterList, waters};
import package::water::hit::WaterHit;
import package::water::solid_heights::solidHeights;

// The search ends where the water has dimmed light by this many powers of e.
const darkest = 6.0;
// The pixels in a step, unless that would take too many.
const stepPixels = 4.0;
// Past the drop of what lies straight behind the surface, each step is this many times the last.
const stepGrowth = 1.7;
// A pixel is moved by at most this share of its way to the picture's edge, since nothing is known beyond that.
const mostOfRoom = 0.55;

struct Descent {
  entry: vec3f,
  // The way that it goes for each metre of drop.
  course: vec3f,
  pixel: vec2f,
}

fn pixelAt(descent: Descent, drop: f32) -> vec2f {
  let point = descent.entry + descent.course * drop;
  let shift = pixelOf(point + view.forward * max(view.near - dot(point, view.forward), 0.0)) - descent.pixel;
  let crowding = abs(shift) / (mostOfRoom * select(descent.pixel, view.size - descent.pixel, shift > vec2f(0.0)));
  let fourth = square(square(min(max(crowding.x, crowding.y), 1e3)));
  return descent.pixel + shift * inverseSqrt(sqrt(1.0 + fourth));
}

// The drop of the solid that a pixel shows; below 0 if it is out of the water.
fn dropAt(descent: Descent, pixel: vec2f) -> f32 {
  return descent.entry.y - pointAt(floor(pixel) + 0.5, min(depthAt(vec2u(pixel)), 1e9)).y;
}

// The pixel that shows what the ray meets. Where that is hidden, it is the last that showed what lay beyond the ray.
fn refractedPixel(hit: WaterHit, pixel: vec2u, ray: Ray, bent: vec3f) -> vec2u {
  let body = hit.surfaceBody;
  let entry = ray.origin + ray.direction * hit.surface;
  let extinction = waters[body].extinction;
  let clearest = max(min(extinction.r, min(extinction.g, extinction.b)), 0.01);
  let farthest = min(spanIn(body, Ray(entry, bent)).y, darkest / clearest);
  let reach = min(entry.y - solidHeights().x, -bent.y * farthest);
  if reach <= 0.0 || max(bent.y, ray.direction.y) >= 0.0 { return pixel; }
  let descent = Descent(entry, bent / -bent.y, vec2f(pixel) + 0.5);
  let straight = clamp(1.1 * dropAt(descent, descent.pixel), min(0.02, reach), reach);
  let pixels = distance(pixelAt(descent, straight), descent.pixel);
  let steps = clamp(ceil(pixels / stepPixels), 1.0, f32(waterList.refractionSteps));
  var step = straight / steps;
  var best = descent.pixel;
  // How far the last solid lay beyond the ray.
  var clearance = straight;
  var drop = 0.0;
  for (var count = 1.0; count < steps + 10.0 && drop < reach; count += 1.0) {
    drop += step;
    let seen = pixelAt(descent, drop);
    let solid = dropAt(descent, seen);
    if solid > drop {
      best = seen;
      clearance = solid - drop;
    } else if solid > max(drop - 1.3 * step, 0.0) {
      let past = drop - solid;
      let met = pixelAt(descent, drop - step * past / (past + clearance + 1e-9));
      return vec2u(select(seen, met, dropAt(descent, met) > max(drop - 2.0 * step, 0.0)));
    }
    if count >= steps { step *= stepGrowth; }
  }
  return vec2u(best);
}
