// Lights the spray that droplets and waterfalls have added up.
import package::core::maths::pi;
import package::core::view::view;
import package::sky::daylight::{ambient, daylight};
import package::water::band::bandIndex;
import package::water::through::Spray;

// For each pixel, X has optical depth in its high half and the part of that which is sunlit in its low half. Y has the
// sum of `depthCode`s, each weighted by its optical depth.
var<storage> mist: array<vec2u>;

// Counts in an optical depth of 1.
const mistUnit = 128.0;
const albedo = 0.8;

// A depth as a whole number, in steps of a thousandth of a doubling from 1/16 m.
fn depthCode(depth: f32) -> u32 {
  return u32(clamp(1000.0 * (log2(depth) + 4.0), 0.0, 32767.0));
}

fn mistAt(pixel: vec2f) -> vec3f {
  let bits = mist[bandIndex(vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)))];
  return vec3f(vec3u(bits.x >> 16u, bits.x & 0xffffu, bits.y));
}

fn sprayOver(pixel: vec2u, heading: vec3f) -> Spray {
  var sums = 0.44 * mistAt(vec2f(pixel));
  // Each droplet is one pixel, and is spread here over those beside it and, as finer mist, a little further.
  var aside = vec4f(1.0, 0.0, 2.0, 1.0);
  for (var tap = 0; tap < 4; tap++) {
    sums += 0.1 * mistAt(vec2f(pixel) + aside.xy) + 0.04 * mistAt(vec2f(pixel) + aside.zw);
    aside = aside.yxwz * vec4f(-1.0, 1.0, -1.0, 1.0);
  }
  if sums.x == 0.0 { return Spray(); }
  let clearness = exp(-sums.x / mistUnit);
  let sunlit = sums.y / sums.x;
  // Drops scatter forward, so thin spray shines against the sun.
  let phase = 0.85 + 3.0 * clearness * pow(saturate(dot(heading, daylight.sunDirection)), 6.0);
  let light = ambient(vec3f(0.0, 1.0, 0.0)) * (0.7 + 0.3 * max(sunlit, clearness))
    + daylight.sunIrradiance * sunlit * phase / pi;
  return Spray(albedo * light, 1.0 - clearness, exp2(0.001 * sums.z / sums.x - 4.0));
}
