// Surf, as components/water/surf.ts and queries/water/surf define it, and the foam and wet sand that it leaves.
// Optional: the maps are read only for a body that has shores.
import package::core::maths::{ease, pi, square};
import package::water::body::{Surf, gravity, waterRows, waters};

// The `values` of every shore. Each has three of `waterRows`: its origin, its last column and its last row; its axes;
// and its margin and the place of its first value.
var<storage> shoreValues: array<vec2f>;
const rowsPerShore = 3u;

struct Shore {
  delay: f32,
  delaySlope: vec2f,
  exposure: f32,
}

fn shoreAt(body: u32, place: vec2f) -> Shore {
  var shore = Shore(0.0, vec2f(0.0), 1.0);
  for (var row = waters[body].shoreRows.x; row < waters[body].shoreRows.y; row += rowsPerShore) {
    let last = waterRows[row].zw;
    let axes = mat2x2f(waterRows[row + 1u].xy, waterRows[row + 1u].zw);
    let margin = waterRows[row + 2u].x;
    let free = (place - waterRows[row].xy) * axes;
    let held = clamp(free, vec2f(0.0), last);
    let outside = distance(free, held);
    if outside >= margin { continue; }
    let corner = min(floor(held), last - 1.0);
    let within = held - corner;
    let near = u32(waterRows[row + 2u].y + corner.y * (last.x + 1.0) + corner.x);
    let far = near + u32(last.x) + 1u;
    let left = mix(shoreValues[near], shoreValues[far], within.y);
    let right = mix(shoreValues[near + 1u], shoreValues[far + 1u], within.y);
    let value = mix(left, right, within.x);
    let fall = mix(shoreValues[far] - shoreValues[near], shoreValues[far + 1u] - shoreValues[near + 1u], within.x).x;
    let fade = 1.0 - outside / margin;
    let fading = value.x / (margin * max(outside, 1e-6));
    shore.delay += fade * value.x;
    shore.delaySlope += axes * select(fading * (held - free), fade * vec2f(right.x - left.x, fall), held == free);
    shore.exposure *= value.y;
  }
  return shore;
}

fn surfShares(body: u32, frequencies: vec4f) -> vec4f {
  return 1.0 - smoothstep(vec4f(1.7), vec4f(2.5), frequencies / waters[body].surfFrequency);
}

struct Breaker {
  height: f32,
  amplitude: f32,
  // Its amplitude over the most that its depth can bear. It breaks at about 1.
  strain: f32,
  lean: f32,
}

// `train` is the height that the waves would have in deep water, now and a quarter of a period on.
fn breakerAt(surf: Surf, train: vec2f, still: f32) -> Breaker {
  let depth = max(still, 0.0);
  let offshore = length(train) + 1e-9;
  let relative = square(surf.angularFrequency) / gravity * (depth + 0.25 * surf.runUp);
  let shoaled = offshore * sqrt(sqrt(1.0 + square(max(1.0 - 2.0 * relative, 0.0)) / (4.0 * relative)));
  let swash = 0.45 * offshore / (1.0 + depth / surf.runUp);
  let strain = shoaled / (0.39 * depth + swash);
  let amplitude = shoaled / sqrt(sqrt(sqrt(1.0 + square(square(strain * strain)))));
  let harmonics = 0.62 * ease(0.1, 0.8, strain);
  let lean = 0.92 * ease(0.4, 1.1, strain);
  let peak = harmonics * sqrt(1.0 - lean * lean);
  let sharpening = 1.0 + harmonics * harmonics - 2.0 * dot(vec2f(peak, harmonics * lean), train) / offshore;
  let steepened = amplitude * (1.0 - harmonics * harmonics) * (train.x / offshore - peak) / sharpening;
  let nearness = ease(surf.depth, 0.5 * surf.depth, still);
  return Breaker(mix(train.x, steepened + 0.5 * swash * ease(0.8, 2.0, strain), nearness), amplitude, strain, lean);
}

// What a breaker does to one place.
struct Wash {
  // Metres that it carries the foam from its place at rest.
  surge: vec2f,
  foam: f32,
  // How wet the ground is.
  wetness: f32,
  // How hard it is breaking, from 0 to 1, and the seconds since its front passed.
  plunging: f32,
  since: f32,
}

fn washOf(surf: Surf, breaker: Breaker, train: vec2f, still: f32) -> Wash {
  // The share of a period since the front passed. A wave that leans breaks down the face ahead of its crest.
  let since = fract((0.15 + 1.65 * breaker.lean - atan2(train.y, train.x + 1e-9)) / (2.0 * pi));
  let size = ease(0.005, 0.12, breaker.amplitude + 0.1 * length(train));
  let roller = ease(0.0, 0.025, since) * (0.65 * exp(-9.0 * since) + 0.5 * exp(-2.5 * since)) * ease(1.0, 0.6, since);
  // The foam of earlier waves lies wherever the higher ones break.
  let lingering = 0.3 * ease(3.2 * surf.runUp, 1.2 * surf.runUp, still);
  let speed = breaker.amplitude * sqrt(gravity / (max(still, 0.0) + surf.runUp));
  let soaked = ease(1.25, 0.85, -still / (1.7 * breaker.amplitude + 1e-6))
    * ease(0.0, 0.03, since) * ease(1.0, 0.3, since);
  return Wash(
    -surf.direction * speed / surf.angularFrequency * train.y / (length(train) + 0.3 * surf.runUp),
    size * (lingering + roller * ease(0.7, 1.05, breaker.strain)),
    max(0.7 * ease(-1.15 * surf.runUp, -0.85 * surf.runUp, still), soaked) * ease(surf.runUp, 0.6 * surf.runUp, still),
    size * ease(0.8, 1.05, breaker.strain) * ease(2.2, 1.3, breaker.strain),
    since * 2.0 * pi / surf.angularFrequency,
  );
}
