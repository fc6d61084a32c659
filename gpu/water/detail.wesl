// The surface at one pixel, once the ray has met it: its normal, its roughness and its foam.
import package::core::depth::depthAt;
import package::core::maths::{discPoint, ease, pi, square};
import package::core::view::{Ray, pixelOf, pixelSize, pointAt, view};
import package::water::body::{gravity, isSea, waters};
import package::water::cascades::cascadesAt;
import package::water::current::{Current, driftAt, flows};
import package::water::foam::{Lace, foamCover, laceAt, laceKept};
import package::water::hit::WaterHit;
import package::water::ripples::{boilAt, distantWavesAt, ripplesAt};
import package::water::waves::{WaveSample, normalOf, upwardOf};
import package::water::whitecaps::whitecapsAt;

const clearanceTaps = 8u;
// Fast water draws its patterns out to this many times their length, along the nearest of `headings` directions.
const streaking = 2.0;
const headings = 10.0;
// How much of a flow's own foam shows. The first gain makes lace of it, and the second thickens that into a sheet.
const thinFoamGain = 0.42;
const thickFoamGain = 0.55;
// The foam that is added to a face too steep to stand, and to water that shoots down a slope.
const topplingFoam = 0.3;
const fallingFoam = 0.36;
// Foam fades out in water that is shallower than this share of a cell.
const leastFoamingDepth = 0.2;

// Metres to the nearest solid that the picture shows within `radius`.
fn clearanceAround(position: vec3f, depth: f32, radius: f32) -> f32 {
  var nearest = radius;
  if radius <= pixelSize(depth) { return nearest; }
  for (var tap = 0u; tap < clearanceTaps; tap++) {
    let aside = discPoint(tap, clearanceTaps) * radius;
    let pixel = floor(clamp(pixelOf(position + vec3f(aside.x, 0.0, aside.y)), vec2f(0.0), view.size - 1.0));
    let solid = depthAt(vec2u(pixel));
    if abs(solid - depth) < radius { nearest = min(nearest, distance(position, pointAt(pixel + 0.5, solid))); }
  }
  return nearest;
}

// Foam is thickest where a crest is compressed, and thins out behind the crest.
fn crestFoam(body: u32, sample: WaveSample) -> f32 {
  let threshold = waters[body].crestFoamThreshold;
  let since = atan2(-sample.crowding.y, sample.crowding.x + 1e-9);
  let trail = ease(1.3 * threshold, 0.7 * threshold - 1e-6, 1.0 - length(sample.crowding)) * ease(-0.45, 0.0, since)
    * mix(0.5, 1.0, ease(0.9, 0.0, since)) * ease(pi, 1.2, since);
  return sqrt(waters[body].crestFoamStrength)
    * max(ease(1.2 * threshold, 0.6 * threshold - 1e-6, upwardOf(sample).y), 1.25 * trail);
}

fn waveSpeed(current: Current) -> f32 {
  return sqrt(gravity * (current.depth + 0.05));
}

// The foam on a flow: that which it carries, and the air that it draws in where it shoots down a slope or stands too
// steep.
fn currentFoam(body: u32, current: Current) -> f32 {
  let falling = ease(0.03, 0.6, -dot(current.slope, current.velocity) / waveSpeed(current));
  let toppling = ease(0.7, 1.8, length(current.slope)) * ease(0.0, 0.3, current.foam);
  let carried = thinFoamGain * ease(0.12, 0.75, current.foam) + thickFoamGain * square(square(current.foam));
  let drawnIn = topplingFoam * toppling
    + fallingFoam * waters[body].foamStrength * falling * saturate(1.0 - current.foam);
  let cell = 2.0 * waters[body].halfExtents.x / max(waters[body].gridSize.x, 1.0);
  return (carried + drawnIn) * ease(0.0, leastFoamingDepth * cell, current.depth);
}

struct Detail {
  // Slope along X and Z, and the mean square slope that was left out.
  ripples: vec3f,
  lace: Lace,
}

// Blends the copies of the patterns that a current carries. Still water has one.
fn detailAt(body: u32, rest: vec2f, blur: mat2x2f, current: Current, boiling: f32, kept: vec4f, foams: bool) -> Detail {
  var detail = Detail(vec3f(0.0), Lace(-1.0, 0.0, vec2f(0.0)));
  var squares = 0.0;
  let turn = (atan2(current.velocity.y, current.velocity.x + 1e-9) / pi + 1.0) * headings;
  let rise = f32(flows(body)) * (current.level - waters[body].center.y) * 1.2;
  // The two fast copies come twice, for the headings either side of the current's.
  for (var copy = 0u; copy < select(1u, 6u, flows(body)); copy++) {
    var drift = driftAt(body, min(copy, 2u + copy % 2u), rest, current.velocity);
    let place = drift.xy;
    if copy >= 2u {
      let side = f32(copy / 4u);
      let angle = (floor(turn) + side) * pi / headings;
      let along = vec2f(cos(angle), sin(angle)) * sqrt(1.0 - 1.0 / streaking);
      drift = vec3f(
        place - along * dot(along, place - waters[body].center.xz),
        drift.z * ease(0.8, 0.2, abs(fract(turn) - side)),
      );
    }
    if drift.z <= 0.0 { continue; }
    var found: vec3f;
    if isSea(body) { found = cascadesAt(body, place, blur); } else { found = ripplesAt(body, place, blur); }
    if boiling > 0.0 {
      found += boilAt(body, mix(place, drift.xy, 0.5), blur) * vec3f(boiling, boiling, boiling * boiling);
    }
    detail.ripples += drift.z * vec3f(found.xy, drift.z * found.z);
    squares += drift.z * drift.z;
    if !foams { continue; }
    let lace = laceAt(body, place, drift.xy, rise, kept);
    // A mean of two webs is only blotches. So the thicker one shows, and each wears away as its share falls.
    detail.lace = Lace(
      max(detail.lace.thickness, lace.thickness + 0.13 * log(drift.z)),
      detail.lace.cloud + drift.z * lace.cloud,
      detail.lace.slope + drift.z * lace.slope,
    );
  }
  // Unrelated copies keep their contrast if their squared shares add up to 1.
  let evening = inverseSqrt(squares);
  return Detail(
    detail.ripples * evening * vec3f(1.0, 1.0, evening),
    Lace(detail.lace.thickness, detail.lace.cloud * evening, detail.lace.slope * evening),
  );
}

// `current` is all zeros but for flowing water.
fn withDetail(
  met: WaterHit,
  ray: Ray,
  solid: f32,
  rest: vec2f,
  blur: mat2x2f,
  sample: WaveSample,
  current: Current,
) -> WaterHit {
  var hit = met;
  let body = hit.surfaceBody;
  let position = ray.origin + ray.direction * hit.surface;
  let upward = upwardOf(sample);
  let shoreline = waters[body].shorelineFoamDepth;
  let depth = sample.still + sample.position.y - select(waters[body].center.y, current.level, flows(body));
  let shallows = min(
    // Surf has foam of its own, and leaves this to the very edge of the swash.
    depth * select(1.0, 4.0, waters[body].surfDepth > 0.0),
    clearanceAround(position, hit.surface, 1.6 * shoreline) / 1.6,
  );
  var caps = vec2f(0.0);
  if isSea(body) {
    caps = whitecapsAt(body, rest, blur) * ease(0.0, 0.5 * waters[body].shoalDepth, sample.still);
  } else {
    caps.x = crestFoam(body, sample);
  }
  let churn = max(sample.churn, sample.wash.foam);
  let churned = max(max(caps.x, churn), currentFoam(body, current));
  let amount = max(churned, 0.8 * sqrt(saturate((shoreline - shallows) / max(shoreline, 1e-6))));

  // A current breaks up waves, and boils the more the faster it runs.
  let speed = length(current.velocity);
  let boiling = 0.24 * speed / (speed + 2.0) + 0.2 * current.foam + 0.2 * churn;
  let stirred = 0.45 * churned
    + 0.3 * churn
    + 0.65 * waters[body].foamStrength * ease(0.4, 1.8, speed / min(waveSpeed(current), 2.5));
  let fine = ease(0.0, 0.1, amount);
  let kept = laceKept(body, blur) * vec4f(1.0, 1.0, fine, fine);
  let detail = detailAt(body, rest - sample.wash.surge, blur, current, boiling, kept, amount + stirred > 0.0);
  let waves = distantWavesAt(body, rest, blur, -upward.xz / max(upward.y, 0.3));
  var thickness = (solid - hit.surface) * mix(abs(dot(ray.direction, normalOf(current.slope))), 1.0, 0.1);
  // A film on a ridge may have nothing near behind it.
  if flows(body) { thickness = min(thickness, 1.5 * current.depth); }
  hit.presence = select(ease(0.0, waters[body].shorelineFadeDepth + 1e-6, thickness), 1.0, hit.fromBelow);
  hit.foam = mix(foamCover(amount, detail.lace.thickness, kept), 1.0, caps.y) * ease(0.0, 0.3, hit.presence);
  hit.bubbles = saturate(
    stirred * max(0.7 + 0.28 * detail.lace.cloud + 0.7 * detail.lace.thickness, 0.66 + 0.08 * detail.lace.cloud)
  );
  hit.normal = normalOf(
    current.slope + waves / (1.0 + 2.0 * speed) + detail.ripples.xy
      - (0.4 * hit.foam * amount + 0.18 * current.foam) * detail.lace.slope
  );
  hit.spread = square(waters[body].roughness) + sample.lost + detail.ripples.z + 0.02 * square(hit.bubbles);
  return hit;
}
