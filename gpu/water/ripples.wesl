// Detail too fine for waves: ripples and boils. Each octave is a slanted slice through tiling 3D noise, so it does not
// repeat. Slope that a pixel cannot resolve is handed to the roughness (Bruneton et al. 2010, "Real-time Realistic
// Ocean Lighting using Seamless Transitions from Geometry to BRDF").
import package::core::maths::{ease, square};
import package::noise::noise::perlin;
import package::water::body::waters;

// A body has a pattern for each octave of its ripples, and then these.
const gustPattern = 5u;
const foamPattern = 6u;
const wavePattern = 7u;
const patchPattern = 8u;
const streakPattern = 9u;

fn axesOf(body: u32, pattern: u32) -> mat2x3f {
  return mat2x3f(waters[body].patterns[3u * pattern].xyz, waters[body].patterns[3u * pattern + 1u].xyz);
}

fn cellAt(body: u32, pattern: u32, place: vec2f) -> vec3f {
  return axesOf(body, pattern) * place + waters[body].patterns[3u * pattern + 2u].xyz;
}

// Cells across a pixel.
fn spanOf(body: u32, pattern: u32, blur: mat2x2f) -> f32 {
  let spanned = axesOf(body, pattern) * blur;
  return sqrt(dot(spanned[0], spanned[0]) + dot(spanned[1], spanned[1]));
}

fn sharpness(span: f32) -> f32 {
  return ease(1.7, 0.4, span);
}

// Slope along X and Z, and the mean square slope that was left out.
fn ripplesAt(body: u32, place: vec2f, blur: mat2x2f) -> vec3f {
  // Wind roughens the water in patches.
  let gust = perlin(cellAt(body, gustPattern, place)) * sharpness(spanOf(body, gustPattern, blur));
  var found = vec3f(0.0);
  var bend = 0.3 * gust.yzw;
  for (var octave = 0u; octave < gustPattern; octave++) {
    let axes = axesOf(body, octave);
    let steepness = waters[body].patterns[3u * octave + 2u].w * (1.0 + 0.22 * f32(octave) * gust.x);
    let kept = sharpness(spanOf(body, octave, blur));
    var noise = vec4f(0.0);
    if kept > 0.0 { noise = perlin(cellAt(body, octave, place) + bend); }
    // Crests are sharper than troughs, and shorter ripples gather on them.
    found += vec3f(
      noise.yzw * axes * waters[body].patterns[3u * octave].w * steepness * kept * (1.0 + 0.7 * noise.x),
      square(steepness) * (1.0 - kept * kept),
    );
    bend = 0.12 * noise.yzw * kept;
  }
  return found;
}

// The same for the boils and eddies of a current, at a slope of about 1.
fn boilAt(body: u32, place: vec2f, blur: mat2x2f) -> vec3f {
  let span = spanOf(body, foamPattern, blur);
  let kept = vec2f(sharpness(span), sharpness(3.3 * span));
  let cell = cellAt(body, foamPattern, place);
  let coarse = perlin(cell);
  let slope = coarse.yzw * kept.x + 0.8 * perlin(3.0 * cell + 0.25 * coarse.yzw).yzw * kept.y;
  return vec3f(
    slope * axesOf(body, foamPattern) * waters[body].patterns[3u * foamPattern].w,
    1.6 - dot(kept * kept, vec2f(1.0, 0.6)),
  );
}

// Far off, the few waves that a pixel still resolves would cross in a regular grid. There most of their `slope` gives
// way to noise of the same sizes.
fn distantWavesAt(body: u32, place: vec2f, blur: mat2x2f, slope: vec2f) -> vec2f {
  let size = waters[body].patterns[3u * wavePattern].w;
  let steepness = waters[body].patterns[3u * wavePattern + 2u].w;
  let share = ease(6.0, 22.0, length(vec3f(place.x, waters[body].center.y, place.y) - waters[body].focus) / size);
  if share * steepness == 0.0 { return slope; }
  let cell = cellAt(body, wavePattern, place);
  let span = spanOf(body, wavePattern, blur);
  let long = perlin(cell);
  let group = perlin(cell * 0.125 + 0.05 * long.yzw).x;
  let noise = long.yzw * sharpness(span) + perlin(3.0 * cell + 0.2 * long.zwy).yzw * sharpness(3.0 * span);
  return slope * mix(1.0, 0.35 + 0.5 * group, share)
    + noise * axesOf(body, wavePattern) * size * steepness * share * (1.0 - 0.5 * group);
}
