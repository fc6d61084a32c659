// Shafts of sunlight under water: the ripples over each point of a ray gather or spread the light that reaches it.
import package::core::view::Ray;
import package::noise::noise::perlin;
import package::water::body::waters;
import package::water::hit::WaterHit;
import package::water::medium::sunFromBelow;
import package::water::ripples::cellAt;

// Multiplies the sunlight that the ray's stretch of water scatters. It is 1 on average.
fn shaftsAlong(hit: WaterHit, ray: Ray) -> f32 {
  let body = hit.stretchBody;
  if waters[body].causticStrength == 0.0 { return 1.0; }
  let toSun = sunFromBelow(body);
  let heading = normalize(ray.direction);
  let start = ray.origin + ray.direction * hit.stretch.x;
  let path = (hit.stretch.y - hit.stretch.x) * length(ray.direction);
  // Samples are at fixed distances from the shaft through the eye, so rays that cross the same shafts share them.
  let sine = max(length(cross(heading, toSun)), 1e-3);
  var total = vec2f(0.0, 0.5);
  for (var aside = 0.7; aside < 9.0; aside *= 1.4) {
    let distance = aside / sine;
    if distance > path { break; }
    let position = start + heading * distance;
    let under = hit.level - position.y;
    let weight = saturate(3.0 * (path / distance - 1.0)) * exp(-waters[body].extinction.g * distance);
    let lens = perlin(cellAt(body, 1u, position.xz + toSun.xz * under / toSun.y)).x;
    total += weight * vec2f((lens + 1.2 * (lens * lens - 0.16)) * exp(-0.12 * max(under, 0.0)), weight);
  }
  return max(1.0 + 2.2 * waters[body].causticStrength * total.x * inverseSqrt(total.y), 0.0);
}
