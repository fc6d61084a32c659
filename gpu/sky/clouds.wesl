// A layer of fair-weather cloud with flat bases and heaped tops. Lengths are in units of the height of its base.
import package::common::maths::ease;
import package::noise::noise::{billow, swell};

const layerSteps = 10;
const layerDepth = 0.3;

// Radiance for each unit of the sun's irradiance, and opacity. `direction` points up; `cover` is from 0 to 1.
fn cumulus(direction: vec3f, toSun: vec3f, cover: f32) -> vec2f {
  // The layer curves down to the horizon, where less of its depth is crossed than a flat one's would be.
  let course = vec3f(direction.x, 0.0, direction.z) / (direction.y + 0.14) * 1.15;
  let depth = layerDepth * mix(0.35, 1.0, ease(0.0, 0.5, direction.y));
  let silver = 2.2 * pow(saturate(dot(direction, toSun)), 10.0);
  let broad = 0.42 * swell(vec3f(course.xz * 0.42, 1.3)).x - mix(0.62, -0.5, cover);
  var seen = vec2f(0.0);
  for (var step = 0; step < layerSteps && seen.y < 0.98 && broad > -0.6; step++) {
    let share = f32(step) / f32(layerSteps);
    let place = course * (1.0 + depth * share) + vec3f(0.0, layerDepth * share, 0.0);
    let cell = vec3f(place.x, place.y + 0.11 * place.x + 0.07 * place.z, place.z);
    let heap = swell(cell * 1.35 + 3.1);
    let puffs = billow(cell * 4.1);
    var thickness = broad + 0.5 * heap.x + 0.24 * (puffs.x - 0.65) - 0.42 * share * share - 0.1 * ease(0.2, 0.0, share);
    if thickness < -0.09 { continue; }
    let curls = billow(cell * 11.0 + 0.08 * puffs.yzw);
    thickness += 0.15 * (curls.x - 0.65) + 0.035 * swell(cell * 31.0).x + 0.018 * swell(cell * 73.0).x;
    let opacity = 0.8 * ease(0.0, 0.13, thickness);
    let outward = normalize(vec3f(0.0, 3.0 * share - 0.5, 0.0) - 1.1 * heap.yzw - 0.42 * puffs.yzw - 0.2 * curls.yzw);
    let buried = exp(-4.5 * thickness * (1.0 - share));
    let lit = (0.035 + 0.27 * ease(-0.7, 0.9, dot(outward, toSun)) * mix(0.35, 1.0, ease(0.0, 0.4, share))) * mix(0.4, 1.0, buried) + 0.08 * buried * (1.0 + silver * 2.0 * buried);
    seen += vec2f(lit, 1.0) * opacity * (1.0 - seen.y);
  }
  return vec2f(seen.x / max(seen.y, 1e-6), seen.y);
}
