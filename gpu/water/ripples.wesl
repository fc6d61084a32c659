// Detail too fine for waves: ripples and foam. Each octave is a slanted slice through tiling 3D noise, so it does not
// repeat. Slope that a pixel cannot resolve is handed to the roughness (Bruneton et al. 2010, "Real-time Realistic
// Ocean Lighting using Seamless Transitions from Geometry to BRDF").
import package::common::maths::{ease, square};
import package::noise::noise::{billow, swell};
import package::water::body::waters;

// Patterns, in the order of `records.ts`.
const rippleOctaves = 4u;
const gustPattern = 4u;
const foamPattern = 5u;

fn axesOf(body: u32, pattern: u32) -> mat2x3f {
  return mat2x3f(waters[body].patterns[3u * pattern].xyz, waters[body].patterns[3u * pattern + 1u].xyz);
}

fn cellAt(body: u32, pattern: u32, place: vec2f) -> vec3f {
  return axesOf(body, pattern) * place + waters[body].patterns[3u * pattern + 2u].xyz;
}

fn sharpness(body: u32, pattern: u32, blur: mat2x2f) -> f32 {
  let spanned = axesOf(body, pattern) * blur;
  return ease(1.7, 0.4, length(vec2f(length(spanned[0]), length(spanned[1]))));
}

// Slope along X and Z, and the mean square slope that was left out.
fn ripplesAt(body: u32, place: vec2f, blur: mat2x2f) -> vec3f {
  // Wind roughens the water in patches.
  let gust = swell(cellAt(body, gustPattern, place)) * sharpness(body, gustPattern, blur);
  var found = vec3f(0.0);
  var bend = 0.3 * gust.yzw;
  for (var octave = 0u; octave < rippleOctaves; octave++) {
    let axes = axesOf(body, octave);
    let steepness = waters[body].patterns[3u * octave + 2u].w * (1.0 + 0.22 * f32(octave) * gust.x);
    let kept = sharpness(body, octave, blur);
    let noise = swell(cellAt(body, octave, place) + bend);
    // Crests are sharper than troughs, and shorter ripples gather on them.
    found += vec3f(noise.yzw * axes * waters[body].patterns[3u * octave].w * steepness * kept * (1.0 + 0.7 * noise.x), square(steepness) * (1.0 - kept * kept));
    bend = 0.12 * noise.yzw * kept;
  }
  return found;
}

// The same for the boils and eddies of a current, at a slope of about 1.
fn boilAt(body: u32, place: vec2f, blur: mat2x2f) -> vec3f {
  let kept = vec2f(sharpness(body, foamPattern, blur), sharpness(body, foamPattern, blur * 3.3));
  let cell = cellAt(body, foamPattern, place);
  let coarse = swell(cell * vec3f(1.0, 2.0, 1.0));
  let slope = coarse.yzw * kept.x + 0.8 * swell(3.0 * cell + 0.25 * coarse.yzw).yzw * kept.y;
  return vec3f(slope * axesOf(body, foamPattern) * waters[body].patterns[3u * foamPattern].w, 1.6 - dot(kept * kept, vec2f(1.0, 0.6)));
}

// Below 0 in the holes of a web of foam and above it along its strands, and how much of that detail a pixel resolves.
// `rise` is the height of a flow's surface, which keeps the pattern from being drawn out down a steep face.
fn laceAt(body: u32, place: vec2f, rise: f32, blur: mat2x2f) -> vec2f {
  let cell = cellAt(body, foamPattern, place) + vec3f(0.0, rise / waters[body].patterns[3u * foamPattern].w, 0.0);
  let blotch = swell(cell);
  let kept = vec2f(sharpness(body, foamPattern, blur * 2.0), sharpness(body, foamPattern + 1u, blur * 2.0));
  let coarse = 0.65 - billow(2.0 * cell + 0.22 * blotch.yzw).x;
  let fine = 0.65 - billow(cellAt(body, foamPattern + 1u, place) + vec3f(0.0, rise / waters[body].patterns[3u * foamPattern + 3u].w, 0.0) + 0.4 * blotch.zwy).x;
  return vec2f(kept.x * (0.24 * blotch.x + 0.5 * coarse) + 0.55 * kept.y * fine, 0.5 * (kept.x + kept.y));
}

// The share that is white where there is `amount` of foam: it thins from a sheet, through lace, to flecks.
fn foamCover(amount: f32, lace: vec2f) -> f32 {
  let thickness = lace.x - 0.5 + 0.85 * amount;
  // Bubbles under it leave the water milky.
  return mix(0.22 * amount * amount, 1.0, ease(-0.08 - 0.25 * (1.0 - lace.y), 0.45, thickness)) * ease(0.0, 0.25, amount);
}
