// Sums a probe's rays into maps of light. A wall half a spacing behind a probe does not get the probe's light, so each
// texel is also summed for a place set back along its normal, from where every patch that a ray met fills another
// angle.
import package::bounce::batch::{
  Surfel, glowSamples, glowWeights, rayCount, rayRadiance, refresh, refreshedProbe, surfels,
};
import package::bounce::grid::{
  axesAcross, cellOf, detailCorner, detailReach, detailSide, headingOf, homeOf, lightSide, planeSide, probeAtlas,
  probeGrid, texelToward, tileOf,
};
import package::core::maths::{ease, largestHalf, luminance, pi};

// Radiance times weight, and weight.
struct Sums {
  own: vec4f,
  back: vec4f,
  sky: vec4f,
  // By how much weight each patch gains from the set-back. These are the near ones, whose angles are least sure.
  gained: vec4f,
  // Irradiance from the samples of glowing things.
  ownGlow: vec3f,
  setBack: f32,
  backGlow: vec3f,
  escaped: f32,
  // For a map of detail: how much of the way to its place there was room for.
  stepShare: f32,
}

var<storage, read_write> partialSums: array<Sums>;
// What each texel held before, in full precision.
var<storage, read_write> keptLight: array<mat2x4f>;
var atlasOut: texture_storage_2d<rgba16float, write>;

// Texels that a probe keeps, over all bounces: 7 × 5² + 9².
const keptTexels = 256u;
// A ray's patch is widened by this share of its squared distance from the probe, which bounds its weight from close by.
const spread = 0.003;
const detailTexels = 3u * detailSide * detailSide;
// A place in a map of detail stays this share of the way short of what the probe sees there.
const detailMargin = 0.3;
// The change over a shorter step is carried on to the whole one, up to these limits: a share of that step, and stops.
const leastStep = 0.33;
const mostGain = 1.2;

// A probe has a sum for each texel of its map of light, and in the last bounce two for each of its maps of detail.
fn sumCount() -> u32 {
  return refresh.side * refresh.side + select(0u, 2u * detailTexels, refresh.side == lightSide);
}

fn detailTexelOf(index: u32) -> vec2u {
  return vec2u(index % (3u * detailSide), index / (3u * detailSide));
}

fn texelOf(index: u32) -> vec2u {
  return vec2u(index, index / refresh.side) % refresh.side;
}

// The irradiance from a small disc of unit radiance.
fn discLight(offset: vec3f, normal: vec3f, facing: vec3f, area: f32) -> f32 {
  let squared = dot(offset, offset) + 1e-12;
  return max(dot(offset, normal), 0.0) * max(-dot(offset, facing), 0.0) * area / (squared * (squared + area / pi));
}

// The irradiance from `count` samples of glowing things, on a surface at `-shift` from a probe; and the luminance of
// that from things so broad that rays have a share in them.
fn glowOn(probe: u32, normal: vec3f, shift: vec3f, first: u32, count: u32) -> vec4f {
  let place = homeOf(cellOf(probe)).xyz - shift;
  var glow = vec4f(0.0);
  for (var index = first; index < min(first + count, refresh.sampleCount); index++) {
    let weight = glowWeights[probe * rayCount + index];
    if weight == 0.0 { continue; }
    let point = glowSamples[index];
    let light = weight * point.radiance * discLight(point.place - place, normal, point.normal, point.area);
    glow += vec4f(light, luminance(light) * ease(1.0, 0.8, weight));
  }
  return glow;
}

// The plane that a probe sees in a direction, as visibility.wesl describes it.
fn planeToward(probe: u32, direction: vec3f) -> vec3f {
  return textureLoad(probeAtlas, tileOf(probe) + vec2u(texelToward(direction, planeSide) + 0.5), 0).xyz;
}

fn setBackAlong(probe: u32, normal: vec3f) -> f32 {
  return 1.0 / max(-dot(planeToward(probe, -normal), normal), 1.0 / length(1.5 * normal * probeGrid.spacing));
}

// The weight of a ray's patch for a surface at `-shift` from its probe. The patch's solid angle goes as the height
// above its plane, over the cube of the distance.
fn shiftedWeight(surfel: Surfel, shift: vec3f, normal: vec3f) -> f32 {
  let squared = dot(surfel.offset, surfel.offset);
  let moved = surfel.offset + shift;
  let inverse = inverseSqrt(dot(moved, moved) + spread * squared);
  let nearer = sqrt((1.0 + spread) * squared) * inverse;
  return max(dot(moved, normal), 0.0) * inverse * clamp(1.0 + dot(surfel.plane, shift), 0.0, 16.0) * nearer * nearer
    * nearer * (1.0 + 0.5 * spread);
}

// 1 for an offset that lies the way of `step` across a surface, and 0 for one beside or behind.
fn aheadness(offset: vec3f, step: vec3f, normal: vec3f) -> f32 {
  let level = offset - normal * dot(offset, normal);
  return ease(0.0, 0.8, dot(level, step) / (length(level) * length(step) + 1e-12));
}

// Compares the surface behind a probe with a place aside on it. Each sum is luminance times weight, and weight: `own`
// for the former; and for the latter, `gained` of the patches whose planes have come nearer, `back` of the rest, and
// `sky` of those of the rest that lie ahead. `backGlow` has the light of glowing things at the two places, then
// that of the broad ones at the latter.
fn sumDetail(probe: u32, index: u32, first: u32, count: u32) -> Sums {
  let texel = detailTexelOf(index % detailTexels);
  let axes = axesAcross(texel.x / detailSide);
  let normal = select(-axes[2], axes[2], index < detailTexels);
  let shift = normal * setBackAlong(probe, normal);
  let aside = axes * vec3f(vec2f(texel % detailSide) - 1.0, 0.0) * detailReach * probeGrid.spacing;
  var step = aside;
  for (var level = 0.0; level < 0.9; level += 0.4) {
    let plane = planeToward(probe, step - level * shift + 1e-9);
    let approach = dot(plane, step);
    let room = (1.0 - detailMargin) * max(1.0 + level * dot(plane, shift), 0.0);
    if approach > room { step *= room / approach; }
  }
  var sums = Sums();
  for (var ray = probe * rayCount + first; ray < probe * rayCount + first + count; ray++) {
    let surfel = surfels[ray];
    var weights = vec2f(max(dot(surfel.offset, normal), 0.0));
    if any(surfel.plane != vec3f(0.0)) {
      weights = vec2f(shiftedWeight(surfel, shift, normal), shiftedWeight(surfel, shift - step, normal));
    }
    let light = vec4f(luminance(rayRadiance[ray]), 1.0, 0.0, 0.0);
    let looms = ease(0.15, 0.35, dot(surfel.plane, step));
    sums.own += weights.x * light;
    sums.gained += weights.y * looms * light;
    sums.back += weights.y * (1.0 - looms) * light;
    sums.sky += weights.y * (1.0 - looms) * aheadness(surfel.offset - step, step, normal) * light;
  }
  let glow = glowOn(probe, normal, shift - step, first, count);
  sums.backGlow = vec3f(luminance(glowOn(probe, normal, shift, first, count).rgb), luminance(glow.rgb), glow.a) / pi;
  sums.stepShare = length(step) / (length(aside) + 1e-12);
  return sums;
}

fn sumLight(probe: u32, texel: u32, first: u32, count: u32) -> Sums {
  let normal = normalize(headingOf(texelOf(texel), refresh.side));
  var sums = Sums();
  sums.setBack = setBackAlong(probe, normal);
  let shift = normal * sums.setBack;
  for (var index = first; index < first + count; index++) {
    let surfel = surfels[probe * rayCount + index];
    let light = vec4f(rayRadiance[probe * rayCount + index], 1.0);
    let squared = dot(surfel.offset, surfel.offset);
    let weight = max(dot(surfel.offset, normal), 0.0) * inverseSqrt(squared);
    sums.escaped += weight * f32(surfel.escaped);
    if all(surfel.plane == vec3f(0.0)) {
      sums.sky += weight * light;
      continue;
    }
    sums.own += weight * light;
    let backWeight = shiftedWeight(surfel, shift, normal);
    sums.back += backWeight * light;
    sums.gained += max(backWeight - weight, 0.0) * light;
  }
  sums.ownGlow = glowOn(probe, normal, vec3f(0.0), first, count).rgb;
  sums.backGlow = glowOn(probe, normal, shift, first, count).rgb;
  return sums;
}

@compute @workgroup_size(32)
fn gather(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x >= sumCount() * refresh.parts { return; }
  let probe = refreshedProbe(invocation.y);
  let texels = refresh.side * refresh.side;
  let index = invocation.x % sumCount();
  let count = rayCount / refresh.parts;
  let first = invocation.x / sumCount() * count;
  var sums = Sums();
  if index < texels {
    sums = sumLight(probe, index, first, count);
  } else {
    sums = sumDetail(probe, index - texels, first, count);
  }
  partialSums[invocation.y * sumCount() * refresh.parts + invocation.x] = sums;
}

fn summed(turn: u32, index: u32) -> Sums {
  var sums = Sums();
  for (var part = 0u; part < refresh.parts; part++) {
    let more = partialSums[(turn * refresh.parts + part) * sumCount() + index];
    sums = Sums(
      sums.own + more.own,
      sums.back + more.back,
      sums.sky + more.sky,
      sums.gained + more.gained,
      sums.ownGlow + more.ownGlow,
      more.setBack,
      sums.backGlow + more.backGlow,
      sums.escaped + more.escaped,
      more.stepShare,
    );
  }
  return sums;
}

// The stops of light that are gained at the place aside, from what `sumDetail` has found.
fn gainOf(sums: Sums) -> f32 {
  let middle = sums.own.xy;
  let near = sums.gained.xy;
  // The weights must add up to what they did, so what has come nearer hides some of the rest: first what lies ahead.
  let excess = clamp(near.y + sums.back.y - middle.y, 0.0, 0.75 * sums.back.y);
  let hidden = min(excess, sums.sky.y);
  var rest = sums.back.xy - sums.sky.xy * hidden / (sums.sky.y + 1e-9);
  rest *= 1.0 - (excess - hidden) / (rest.y + 1e-9);
  let light = vec2f((near.x + rest.x) / (near.y + rest.y + 1e-9), middle.x / (middle.y + 1e-9))
    + vec2f(sums.backGlow.y - sums.backGlow.z * excess / (sums.back.y + 1e-9), sums.backGlow.x) + 1e-12;
  return clamp(log2(light.x / light.y) / max(sums.stepShare, leastStep), -mostGain, mostGain);
}

@compute @workgroup_size(32)
fn store(@builtin(global_invocation_id) invocation: vec3u) {
  let texels = refresh.side * refresh.side;
  if invocation.x >= texels {
    if invocation.x + detailTexels >= sumCount() { return; }
    var gains = vec4f(0.0);
    for (var side = 0u; side < 2u; side++) {
      gains[side] = gainOf(summed(invocation.y, invocation.x + side * detailTexels));
    }
    let texel = tileOf(refreshedProbe(invocation.y)) + detailCorner + detailTexelOf(invocation.x - texels);
    textureStore(atlasOut, texel, gains);
    return;
  }
  let sums = summed(invocation.y, invocation.x);
  let own = sums.own + sums.sky;
  // The weights must add up to what they did. Open sky fills what the patches leave, unless there is so little of it
  // that their error would swamp it, and the near patches make up the rest.
  let left = clamp((own.w - sums.back.w) / (sums.sky.w + 1e-9), 0.1, 1.5);
  var back = sums.back + sums.sky * mix(1.0, left, ease(0.02, 0.15, sums.sky.w / own.w)) + 1e-4 * own;
  back += sums.gained * clamp((own.w - back.w) / (sums.gained.w + 1e-9), -1.0, 1.0);
  var light = mat2x4f(
    vec4f(own.rgb / own.w + sums.ownGlow / pi, sums.escaped / own.w),
    vec4f(back.rgb / back.w + sums.backGlow / pi, sums.setBack),
  );
  let probe = refreshedProbe(invocation.y);
  let index = probe * keptTexels + refresh.firstKept + invocation.x;
  if refresh.kept > 0.0 { light += (keptLight[index] - light) * refresh.kept; }
  keptLight[index] = light;
  let texel = tileOf(probe) + refresh.corner + texelOf(invocation.x);
  textureStore(atlasOut, texel, min(light[0], vec4f(largestHalf)));
  textureStore(atlasOut, texel + vec2u(0u, refresh.side), clamp(light[1], vec4f(0.0), vec4f(largestHalf)));
}
