// Lays the spray that droplets.wesl has added up over the picture.
import package::common::maths::pi;
import package::common::view::view;
import package::sky::daylight::{ambient, daylight};
import package::water::marks::markIndex;

// For each pixel, optical depth in the high half, and the part of it that is sunlit in the low half.
var<storage> mist: array<u32>;

// Counts in an optical depth of 1.
const mistUnit = 128.0;
const albedo = 0.9;

fn withMist(radiance: vec3f, pixel: vec2u, heading: vec3f) -> vec3f {
  var sums = vec2f(0.0);
  // A quarter is spread round about, for the finest drops.
  for (var tap = 0u; tap < 5u; tap++) {
    let aside = array(vec2f(0.0), vec2f(2.0, 1.0), vec2f(-1.0, 2.0), vec2f(-2.0, -1.0), vec2f(1.0, -2.0))[tap];
    let bits = mist[markIndex(vec2u(clamp(vec2f(pixel) + aside, vec2f(0.0), view.size - 1.0)))];
    sums += vec2f(vec2u(bits >> 16u, bits & 0xffffu)) * select(0.0625, 0.75, tap == 0u);
  }
  if sums.x == 0.0 { return radiance; }
  let clearness = exp(-sums.x / mistUnit);
  let sunlit = sums.y / sums.x;
  // Drops scatter forward, so thin spray shines against the sun.
  let phase = 0.85 + 3.0 * clearness * pow(saturate(dot(heading, daylight.sunDirection)), 6.0);
  return mix(albedo * (ambient(vec3f(0.0, 1.0, 0.0)) + daylight.sunIrradiance * sunlit * phase / pi), radiance, clearness);
}
