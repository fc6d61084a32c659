// Sums a probe's rays into maps of light. A wall half a spacing behind a probe does not get the probe's light, so each
// texel is also summed for a place set back along its normal, from where every patch that a ray met fills another
// angle.
import package::bounce::batch::{glowSamples, glowWeights, rayCount, rayRadiance, refresh, refreshedProbe, surfels};
import package::bounce::grid::{cellOf, headingOf, homeOf, planeSide, probeAtlas, probeGrid, texelToward, tileOf};
import package::core::maths::{ease, largestHalf, pi};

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
}

var<storage, read_write> partialSums: array<Sums>;
// What each texel held before, in full precision.
var<storage, read_write> keptLight: array<mat2x4f>;
var atlasOut: texture_storage_2d<rgba16float, write>;

// Texels that a probe keeps, over all bounces: 7 × 5² + 9².
const keptTexels = 256u;

fn texelOf(index: u32) -> vec2u {
  return vec2u(index, index / refresh.side) % refresh.side;
}

// The irradiance from a small disc of unit radiance.
fn discLight(offset: vec3f, normal: vec3f, facing: vec3f, area: f32) -> f32 {
  let squared = dot(offset, offset) + 1e-12;
  return max(dot(offset, normal), 0.0) * max(-dot(offset, facing), 0.0) * area / (squared * (squared + area / pi));
}

@compute @workgroup_size(32)
fn gather(@builtin(global_invocation_id) invocation: vec3u) {
  let texels = refresh.side * refresh.side;
  if invocation.x >= texels * refresh.parts { return; }
  let probe = refreshedProbe(invocation.y);
  let normal = normalize(headingOf(texelOf(invocation.x), refresh.side));
  let behind = textureLoad(probeAtlas, tileOf(probe) + vec2u(texelToward(-normal, planeSide) + 0.5), 0).xyz;
  var sums = Sums();
  sums.setBack = 1.0 / max(-dot(behind, normal), 1.0 / length(1.5 * normal * probeGrid.spacing));
  let shift = normal * sums.setBack;
  let count = rayCount / refresh.parts;
  let first = invocation.x / texels * count;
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
    // A patch's solid angle goes as the height above its plane, over the cube of the distance.
    let moved = surfel.offset + shift;
    let inverse = inverseSqrt(dot(moved, moved) + 0.02 * squared);
    let nearer = sqrt(1.02 * squared) * inverse;
    sums.own += weight * light;
    let backWeight = max(dot(moved, normal), 0.0) * inverse * clamp(1.0 + dot(surfel.plane, shift), 0.0, 16.0) * nearer
      * nearer * nearer * 1.01;
    sums.back += backWeight * light;
    sums.gained += max(backWeight - weight, 0.0) * light;
  }
  let home = homeOf(cellOf(probe)).xyz;
  for (var index = first; index < min(first + count, refresh.sampleCount); index++) {
    let weight = glowWeights[probe * rayCount + index];
    if weight == 0.0 { continue; }
    let point = glowSamples[index];
    sums.ownGlow += weight * point.radiance * discLight(point.place - home, normal, point.normal, point.area);
    sums.backGlow += weight * point.radiance * discLight(point.place - home + shift, normal, point.normal, point.area);
  }
  partialSums[invocation.y * texels * refresh.parts + invocation.x] = sums;
}

@compute @workgroup_size(32)
fn store(@builtin(global_invocation_id) invocation: vec3u) {
  let texels = refresh.side * refresh.side;
  if invocation.x >= texels { return; }
  var sums = Sums();
  for (var part = 0u; part < refresh.parts; part++) {
    let more = partialSums[(invocation.y * refresh.parts + part) * texels + invocation.x];
    sums = Sums(
      sums.own + more.own,
      sums.back + more.back,
      sums.sky + more.sky,
      sums.gained + more.gained,
      sums.ownGlow + more.ownGlow,
      more.setBack,
      sums.backGlow + more.backGlow,
      sums.escaped + more.escaped,
    );
  }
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
