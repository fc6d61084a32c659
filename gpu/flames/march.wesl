// Marches each pixel's ray through the boxes of flames that it meets, nearest first. The sheet of flame is thinner than
// a step, so it is integrated exactly between samples (Engel et al. 2001, "High-Quality Pre-Integrated Volume
// Rendering"). That keeps edges crisp with no jitter, and makes folds bright where the sheet is seen edge on.
import package::core::depth::depthAt;
import package::core::maths::{crossBox, ease, largestHalf};
import package::core::view::{Ray, pixelSize, rayThrough, skyDepth, view};
import package::effects::heat::tintedFlame;
import package::effects::screen::{mirrorScale, mirroredPoint, nearDepth, screen};
import package::flames::field::{Flame, leastFuel, leastHotAir, stirred, supplyAt};
import package::effects::flame_layer::{FlamePixel, packFlames};
import package::noise::noise::perlin;
import package::sky::daylight::{fogClearness, fogColor};

// Each column and each row of bins has `words` words, with a bit for each box.
struct FlameBins {
  columns: u32,
  words: u32,
  isMirrored: u32,
}

var<uniform> flameBins: FlameBins;
var<storage> flameBits: array<u32>;
var<storage> flames: array<Flame>;
var<storage> flamePlanes: array<vec4f>;
var flamesOut: texture_storage_2d<rgba32uint, write>;

const flameBinSide = 16u;
// A ray's stride doubles each time that it has taken this many samples, so one that runs along a front gets to its end.
const samplesPerDoubling = 64u;
const mostSamples = 400u;
// With less than this left, nothing further back can be seen.
const hiddenByFlames = 0.04;
// The fuel over which the sheet's glow dies away inwards, and the glow that is left in the heart.
const sheetWidth = 0.05;
const heartGlow = 0.06;
// The optical depth of an eddy's length of sheet.
const sheetDensity = 9.0;
// What is behind is dimmed as if by this many times the soot. Otherwise a bright sky would bleach the flames, which it
// cannot do to an eye or a camera that is exposed for them.
const dazzle = 4.5;
// Eddies by which hot air shifts what is behind it.
const hazeStrength = 0.012;

struct Gathered {
  radiance: vec3f,
  clearness: f32,
  // Depths times weights, and the weights.
  depths: vec2f,
  shift: vec2f,
  samples: u32,
}

// The integral of the glow over fuel.
fn glowUpTo(fuel: f32) -> f32 {
  let inside = max(fuel, 0.0);
  return heartGlow * inside + sheetWidth * (1.0 - exp(-inside / sheetWidth));
}

// The depths between which a ray is in a box and in front of its planes.
fn spanIn(flame: Flame, ray: Ray, limits: vec2f) -> vec2f {
  var span = crossBox(ray.origin, ray.direction, flame.low, flame.high);
  span = vec2f(max(span.x, limits.x), min(span.y, limits.y));
  for (var index = flame.planes.x; index < flame.planes.y; index++) {
    let approach = dot(flamePlanes[index].xyz, ray.direction);
    let depth = -dot(flamePlanes[index], vec4f(ray.origin, 1.0)) / select(approach, 1e-12, approach == 0.0);
    span = select(vec2f(span.x, min(span.y, depth)), vec2f(max(span.x, depth), span.y), approach >= 0.0);
  }
  return span;
}

fn march(flame: Flame, ray: Ray, span: vec2f, before: Gathered) -> Gathered {
  var sum = before;
  let metres = length(ray.direction);
  let stride = flame.stride * f32(1u << (sum.samples / samplesPerDoubling)) / metres;
  var last = vec3f(span.x, 0.0, 0.0);
  var hotAir = vec4f(0.0);
  var light = vec3f(0.0);
  // Samples lie on shells about the camera that are fixed to the fire, so that they do not slide through it.
  let anchor = length(flame.center) / metres;
  var next = anchor + stride * ceil((span.x - anchor) / stride);
  for (var depth = span.x; sum.samples < mostSamples && sum.clearness > hiddenByFlames; sum.samples++) {
    let supply = supplyAt(flame, ray.origin + ray.direction * depth);
    let detail = flame.eddy / pixelSize(depth);
    var stir = vec2f(supply.fuel, 0.0);
    if supply.fuel > leastFuel { stir = stirred(flame, supply, detail); }
    let fuel = stir.x;
    let eddies = (depth - last.x) * metres / flame.eddy;
    hotAir += vec4f(supply.place, 1.0) * eddies * ease(leastHotAir, -0.1, supply.fuel);
    if max(fuel, last.y) > 0.0 && eddies > 0.0 {
      let ends = vec2f(min(fuel, last.y), max(fuel, last.y) + 0.002);
      // A tongue that the ray only grazes fades in.
      let glow = (glowUpTo(ends.y) - glowUpTo(ends.x)) / (ends.y - ends.x) * mix(0.15, 1.0, ease(0.0, 0.14, ends.y));
      let inside = 0.5 * (max(ends.x, 0.0) + ends.y);
      let rise = mix(last.z, supply.rise, select(0.3, 0.7, fuel > last.y));
      // Soot takes time to form, so the foot is clear. Stray tongues are thin, and cool to red.
      let soot = mix(0.5, 1.0, ease(0.0, 0.5, supply.place.y)) * mix(0.45, 1.0, ease(-0.4, 0.15, supply.fuel));
      let heat = flame.heat * (
        0.59 + 0.32 * min(inside, 0.9) + 0.44 * saturate(supply.fuel + 0.1) - 0.06 * rise + 0.24 * stir.y
      );
      let opacity = 1.0 - exp(-sheetDensity * soot * glow * eddies * ease(0.0, 0.3 * flame.eddy, depth - view.near));
      light += sum.clearness * opacity * tintedFlame(heat, flame.hue);
      sum.clearness *= max(1.0 - opacity, 1e-4);
    }
    if depth >= span.y { break; }
    last = vec3f(depth, fuel, supply.rise);
    // Far from any fuel, every other sample is left out.
    if supply.fuel < leastFuel - 0.1 { next += stride; }
    depth = min(next, span.y);
    next += stride;
  }
  let hidden = pow(before.clearness, dazzle) - pow(sum.clearness, dazzle);
  let clearness = fogClearness(span.x * metres);
  sum.radiance += light * clearness + fogColor(ray.direction / metres) * hidden * (1.0 - clearness);
  if hotAir.w > 0.0 {
    let place = hotAir.xyz / hotAir.w * vec3f(5.0, 4.0, 5.0) - flame.clock * vec3f(0.0, 7.0, 0.5);
    sum.shift += perlin(place).yz * (saturate(hotAir.w) * hazeStrength * flame.eddy / pixelSize(span.y));
    sum.depths += vec2f(flame.depth, 1.0) * (hidden + 1e-3 * saturate(hotAir.w));
  }
  return sum;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let isMirrored = flameBins.isMirrored != 0u;
  let pixel = invocation.xy * select(1u, mirrorScale, isMirrored);
  if any(vec2f(pixel) >= view.size) { return; }
  var ray = rayThrough(vec2f(pixel) + select(0.5, 1.0, isMirrored));
  var limits = vec2f(nearDepth(), min(depthAt(pixel), view.far));
  if isMirrored {
    ray = Ray(mirroredPoint(ray.origin), ray.direction * vec3f(1.0, -1.0, 1.0));
    limits = vec2f(max((screen.mirrorLevel - ray.origin.y) / max(ray.direction.y, 1e-9), limits.x), view.far);
  } else if screen.overhead.x > 0.0 && ray.direction.y > 0.0 {
    // From under level water, what is in the air is seen along the refracted ray.
    let depth = screen.overhead.x / ray.direction.y;
    let bent = refract(normalize(ray.direction), vec3f(0.0, -1.0, 0.0), screen.overhead.y) * length(ray.direction);
    ray = Ray(ray.origin + (ray.direction - bent) * depth, bent);
    limits = vec2f(depth, select(0.0, limits.y, bent.y > 0.0));
  }
  var sum = Gathered(vec3f(0.0), 1.0, vec2f(0.0), vec2f(0.0), 0u);
  let lines = (pixel / flameBinSide + vec2u(0u, flameBins.columns)) * flameBins.words;
  var word = 0u;
  var bits = 0u;
  while sum.clearness > hiddenByFlames && sum.samples < mostSamples {
    for (; bits == 0u && word < flameBins.words; word++) {
      bits = flameBits[lines.x + word] & flameBits[lines.y + word];
    }
    if bits == 0u { break; }
    let flame = flames[32u * (word - 1u) + firstTrailingBit(bits)];
    bits &= bits - 1u;
    let span = spanIn(flame, ray, limits);
    if span.x < span.y { sum = march(flame, ray, span, sum); }
  }
  var depth = 0.0;
  if sum.depths.y > 0.0 { depth = clamp(sum.depths.x / sum.depths.y, limits.x * 1.001, limits.y * 0.999); }
  let color = vec4f(min(sum.radiance, vec3f(largestHalf)), 1.0 - pow(sum.clearness, dazzle));
  let texel = invocation.xy + vec2u(0u, select(0u, u32(view.size.y), isMirrored));
  textureStore(flamesOut, texel, packFlames(FlamePixel(color, sum.shift, depth)));
}
