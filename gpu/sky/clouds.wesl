// A layer of fair-weather cloud with flat bases and heaped tops, under a veil of cirrus. Lengths are in units of the
// height of its base.
import package::core::maths::ease;
import package::noise::noise::{billow, billowMean, perlin};

const layerSteps = 12;
const layerDepth = 0.23;

// The thickness of cloud at a place, which is positive inside one. `place` has Y up from the base.
fn heapAt(place: vec3f, broad: f32) -> f32 {
  let share = place.y / layerDepth;
  let cell = vec3f(place.x, place.y + 0.11 * place.x + 0.07 * place.z, place.z);
  return broad
    + 0.55 * perlin(cell * vec3f(1.5, 1.0, 1.5) + 3.1).x
    + 0.3 * (billow(cell * 4.6).x - billowMean) - 0.5 * share * share - 0.08 * ease(0.15, 0.0, share);
}

// The mean of a ramp from 0 to 1, over a step along which the thickness goes evenly from one value to another.
fn meanDensity(first: f32, last: f32) -> f32 {
  let ends = vec2f(min(first, last), max(first, last) + 1e-3);
  let sums = 0.5 * saturate(ends) * saturate(ends) + max(ends - 1.0, vec2f(0.0));
  return (sums.y - sums.x) / (ends.y - ends.x);
}

// Radiance for each unit of the sun's irradiance, and opacity. `direction` points up; `cover` is from 0 to 1.
fn cumulus(direction: vec3f, toSun: vec3f, cover: f32) -> vec2f {
  // The layer curves down to the horizon, where less of its depth is crossed than a flat one's would be.
  let course = vec3f(direction.x, 0.0, direction.z) / (direction.y + 0.14) * 1.45;
  let depth = layerDepth * mix(0.35, 1.0, ease(0.0, 0.5, direction.y));
  let silver = pow(saturate(dot(direction, toSun)), 8.0);
  let broad = 0.3 * perlin(vec3f(course.xz * 0.42, 1.3)).x - mix(0.6, -0.5, cover);
  // The finest wisps follow the direction alone. Laid on each step, they would show the steps as the teeth of a comb.
  let wisps = 0.035 * perlin(direction * 70.0).x + 0.018 * perlin(direction * 170.0).x;
  var seen = vec2f(0.0);
  var before = -1.0;
  for (var step = 0; step < layerSteps && seen.y < 0.97 && broad > -0.6; step++) {
    let share = f32(step) / f32(layerSteps);
    let place = course * (1.0 + depth * share) + vec3f(0.0, layerDepth * share, 0.0);
    var thickness = heapAt(place, broad);
    if max(thickness, before) < -0.1 {
      before = thickness;
      continue;
    }
    let curls = billow(place * 13.0 + place.x);
    thickness += 0.15 * (curls.x - billowMean) + wisps;
    let edge = mix(0.2, 0.09, share);
    let opacity = 1.0 - exp(-1.5 * meanDensity(select(before, thickness, step == 0) / edge, thickness / edge));
    before = thickness;
    // What lies between here and the sun: light gets through a little of it directly, and through more by scattering.
    let shield = max(heapAt(place + toSun * 0.09, broad) + 0.03 - 0.02 * dot(curls.yzw, -toSun), 0.0)
      + 0.6 * max(thickness, 0.0) * (1.0 - share);
    let lit = 0.2 * exp(-11.0 * shield) * (1.0 + 3.0 * silver)
      + 0.13 * exp(-2.8 * shield) * mix(0.45, 1.0, ease(0.0, 0.4, share));
    seen += vec2f(lit, 1.0) * opacity * (1.0 - seen.y);
  }
  let high = vec3f(0.8 * course.x + 0.6 * course.z, 0.8 * course.z - 0.6 * course.x, 0.0);
  let bend = perlin(high * 0.7 + 5.0);
  let strands = (high + 0.12 * bend.yzw) * vec3f(0.8, 4.0, 1.0);
  let veil = 0.3 * cover * ease(
    -0.1,
    1.1,
    0.8 * bend.x + 0.4 * perlin(strands).x + 0.25 * perlin(strands * 3.3).x + 0.12 * perlin(strands * 11.0).x,
  );
  seen += vec2f(0.25 + 0.3 * silver, 1.0) * veil * (1.0 - seen.y);
  return vec2f(seen.x / max(seen.y, 1e-6), seen.y);
}
