// The surface at one pixel, once the ray has met it: its normal, its roughness and its foam.
import package::common::maths::{discPoint, ease, square};
import package::common::view::{Ray, pixelOf, pixelSize, pointAt, view};
import package::stage::surface::depthAt;
import package::water::body::{spanIn, waters};
import package::water::current::{Current, driftAt, driftCopies, flows};
import package::water::ripples::{boilAt, foamCover, laceAt, ripplesAt};
import package::water::sight::Sight;
import package::water::waves::{Heave, normalOf, upwardOf};

const clearanceTaps = 8u;

// Metres to the nearest solid that the picture shows within `radius`.
fn clearanceAround(position: vec3f, depth: f32, radius: f32) -> f32 {
  var nearest = radius;
  for (var tap = 0u; tap < clearanceTaps && radius > pixelSize(depth); tap++) {
    let aside = discPoint(tap, clearanceTaps) * radius;
    let pixel = floor(clamp(pixelOf(position + vec3f(aside.x, 0.0, aside.y)), vec2f(0.0), view.size - 1.0));
    nearest = min(nearest, distance(position, pointAt(pixel + 0.5, min(depthAt(vec2u(pixel)), 1e9))));
  }
  return nearest;
}

// `current` is all zeros but for flowing water.
fn finished(met: Sight, ray: Ray, solid: f32, rest: vec2f, blur: mat2x2f, heave: Heave, current: Current) -> Sight {
  var sight = met;
  let body = sight.surfaceBody;
  let position = ray.origin + ray.direction * sight.surface;
  let upward = upwardOf(heave);
  let shoreline = waters[body].shorelineFoamDepth;
  let shallows = min(heave.still + heave.position.y - waters[body].center.y, clearanceAround(position, sight.surface, 1.6 * shoreline) / 1.6);
  let threshold = waters[body].crestFoamThreshold;
  let crest = sqrt(waters[body].crestFoamStrength) * ease(1.35 * threshold, 0.6 * threshold - 1e-6, upward.y);
  let amount = max(max(crest, heave.churn), max(0.85 * current.foam, 0.72 * sqrt(saturate((shoreline - shallows) / max(shoreline, 1e-6)))));

  // A current breaks up waves, and boils the more the faster it runs.
  let speed = length(current.velocity);
  let boiling = 0.22 * speed / (speed + 2.5) + 0.15 * current.foam;
  var ripples = vec3f(0.0);
  var lace = vec2f(0.0);
  var squares = 0.0;
  for (var copy = 0u; copy < select(1u, driftCopies, flows(body)); copy++) {
    let drift = driftAt(body, copy, rest, current.velocity);
    if drift.z <= 0.0 { continue; }
    let weights = drift.z * vec3f(1.0, 1.0, drift.z);
    ripples += weights * ripplesAt(body, drift.xy, blur);
    if boiling > 0.0 { ripples += weights * boilAt(body, drift.xy, blur) * vec3f(boiling, boiling, boiling * boiling); }
    if amount > 0.0 { lace += weights.yz * laceAt(body, drift.xy, f32(flows(body)) * (current.level - waters[body].center.y), blur); }
    squares += weights.z;
  }
  // Unrelated copies keep their contrast if their squared shares add up to 1.
  let evening = vec3f(vec2f(inverseSqrt(squares)), 1.0 / squares);
  ripples *= evening;
  lace *= evening.yz;
  let slope = current.slope - upward.xz / max(upward.y, 0.3) / (1.0 + 2.0 * speed) + ripples.xy;
  sight.normal = normalOf(slope);
  sight.spread = square(waters[body].roughness) + heave.lost + ripples.z;
  sight.beyond = spanIn(body, ray).y;
  let thickness = (solid - sight.surface) * mix(abs(dot(ray.direction, normalOf(current.slope))), 1.0, 0.1);
  sight.presence = select(ease(0.0, waters[body].shorelineFadeDepth + 1e-6, thickness), 1.0, sight.fromBelow);
  sight.foam = foamCover(amount, lace) * ease(0.0, 0.3, sight.presence);
  return sight;
}
