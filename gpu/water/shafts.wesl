// Shafts of sunlight under water: the ripples over each point of a ray gather or spread the light that reaches it.
import package::common::view::Ray;
import package::noise::noise::swell;
import package::water::body::waters;
import package::water::medium::sunFromBelow;
import package::water::ripples::cellAt;
import package::water::sight::Sight;

const shaftSteps = 10.0;

// Multiplies the sunlight that the ray's stretch of water scatters. It is 1 on average.
fn shaftsAlong(sight: Sight, ray: Ray) -> f32 {
  let body = sight.stretchBody;
  if waters[body].causticStrength == 0.0 { return 1.0; }
  let toSun = sunFromBelow(body);
  let extinction = waters[body].extinction;
  // Samples are at fixed depths, so that a solid only cuts off those behind it.
  let furthest = min(1.5 / min(extinction.x, min(extinction.y, extinction.z)), 12.0);
  var total = vec2f(0.0, 1e-3);
  for (var share = 1.0 / shaftSteps; share < 1.01; share += 1.0 / shaftSteps) {
    let depth = sight.stretch.x + furthest * (0.1 + 0.9 * share * share);
    let weight = saturate((sight.stretch.y - depth) / (0.2 * furthest) + 0.5);
    if weight == 0.0 { break; }
    let position = ray.origin + ray.direction * depth;
    let under = max(sight.level - position.y, 0.0);
    let lens = swell(cellAt(body, 0u, position.xz + toSun.xz * under / toSun.y)).x;
    total += weight * vec2f((lens + 1.2 * (lens * lens - 0.16)) * exp(-0.1 * under), 1.0);
  }
  return max(1.0 + 2.4 * waters[body].causticStrength * total.x / sqrt(total.y + 2.0), 0.0);
}
