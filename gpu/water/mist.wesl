// Lays the spray that droplets.wesl has added up over the picture.
import package::core::maths::pi;
import package::core::view::view;
import package::sky::daylight::{ambient, daylight};
import package::water::band::bandIndex;

// For each pixel, optical depth in the high half, and the part of it that is sunlit in the low half.
var<storage> mist: array<u32>;

// Counts in an optical depth of 1.
const mistUnit = 128.0;
const albedo = 0.8;

fn mistAt(pixel: vec2f) -> vec2f {
  let bits = mist[bandIndex(vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)))];
  return vec2f(vec2u(bits >> 16u, bits & 0xffffu));
}

fn withMist(radiance: vec3f, pixel: vec2u, heading: vec3f) -> vec3f {
  var sums = 0.44 * mistAt(vec2f(pixel));
  // Each droplet is one pixel, and is spread here over those beside it and, as finer mist, a little further.
  var aside = vec4f(1.0, 0.0, 2.0, 1.0);
  for (var tap = 0; tap < 4; tap++) {
    sums += 0.1 * mistAt(vec2f(pixel) + aside.xy) + 0.04 * mistAt(vec2f(pixel) + aside.zw);
    aside = aside.yxwz * vec4f(-1.0, 1.0, -1.0, 1.0);
  }
  if sums.x == 0.0 { return radiance; }
  let clearness = exp(-sums.x / mistUnit);
  let sunlit = sums.y / sums.x;
  // Drops scatter forward, so thin spray shines against the sun.
  let phase = 0.85 + 3.0 * clearness * pow(saturate(dot(heading, daylight.sunDirection)), 6.0);
  return mix(
    albedo * (
      ambient(vec3f(0.0, 1.0, 0.0)) * (0.7 + 0.3 * max(sunlit, clearness))
        + daylight.sunIrradiance * sunlit * phase / pi
    ),
    radiance,
    clearness,
  );
}
