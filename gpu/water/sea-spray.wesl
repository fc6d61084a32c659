// The spray of seas: what a gale tears from whitecaps, and what breakers and bows throw up. Each finger follows from
// its place and the time. The first two passes list those that are in the air, and the third draws them.
import package::core::maths::{directionAt, ease, random4};
import package::water::body::{dynamicCount, gravity, isOver, isSea, waters};
import package::water::current::Current;
import package::water::spray::{Finger, drawFinger, lanes, mayShow, pixelsAcross};
import package::water::waves::{WaveSample, fromNothing, restStep, sampleWaves, stillDepthAt};
import package::water::whitecaps::breakingAt;

// A square of places that is fixed to a body, round the camera.
struct Sites {
  corner: vec2f,
  // The number of the first, along X and Z.
  first: vec2u,
  spacing: f32,
  // The count of flights since the body's time began, which starts again at `flightLoop`.
  flights: f32,
  body: u32,
}

struct Bow {
  position: vec2f,
  heading: vec2f,
  speed: f32,
  beam: f32,
  length: f32,
  // The height of its bow wave, times how white that is.
  height: f32,
  flights: f32,
  seed: u32,
  body: u32,
}

struct Fingers {
  count: atomic<u32>,
  fingers: array<Finger>,
}

var<uniform> sites: Sites;
var<storage> bows: array<Bow>;
var<storage, read_write> listed: Fingers;

const sitesAcross = 112u;
const fingersPerBow = 64u;
// The seconds that a finger is in the air.
const flightTime = 1.4;
const flightLoop = 256u;
// The number of invocations that `scatter` is run with.
const scatterThreads = 32768u;

fn surfaceAt(body: u32, rest: vec2f) -> WaveSample {
  return sampleWaves(body, rest, mat2x2f(), fromNothing, Current());
}

fn fadeOver(life: f32) -> f32 {
  return ease(0.0, 0.12, life) * ease(1.0, 0.25, life);
}

fn list(finger: Finger) {
  if finger.water > 0.0 { listed.fingers[atomicAdd(&listed.count, 1u)] = finger; }
}

@compute @workgroup_size(8, 8)
fn listCrests(@builtin(global_invocation_id) invocation: vec3u) {
  let body = sites.body;
  let number = sites.first + invocation.xy;
  let site = number.x * 65537u + number.y;
  let own = random4(site, 0u, 0u);
  let size = sites.spacing;
  let place = sites.corner + (vec2f(invocation.xy) + own.xy) * size;
  let reach = 0.5 * f32(sitesAcross - 2u) * size;
  let level = vec3f(place.x, waters[body].center.y, place.y);
  let shown = ease(reach, 0.7 * reach, length(place)) * ease(1.0, 3.0, pixelsAcross(size, level));
  if shown == 0.0 || !isOver(body, place) || !mayShow(level, waters[body].waveHeight + 15.0) { return; }

  let wind = waters[body].wind;
  let cycles = sites.flights + own.z;
  var seed = u32(cycles) % flightLoop;
  var age = fract(cycles) * flightTime;
  var strength = 0.0;
  if isSea(body) { strength = ease(11.0, 22.0, length(wind)) * ease(0.0, 0.6, breakingAt(body, place, age)); }
  let isShallow = stillDepthAt(level) < 3.0 * waters[body].runUp;
  if strength == 0.0 && !isShallow { return; }
  let sample = surfaceAt(body, place);
  var carried = 0.22 * wind;
  var lift = 0.16 * length(wind);
  if isShallow {
    // A breaker throws one finger at each place that its front passes.
    seed = flightLoop;
    age = sample.wash.since;
    strength = 1.4 * sample.wash.plunging;
    lift = sqrt(gravity * max(sample.still, 0.0));
    carried = 0.55 * lift * waters[body].surfDirection;
    lift *= 0.9;
  }
  let aim = random4(site, seed, 1u);
  list(
    Finger(
      sample.position,
      age,
      vec3f(carried.x, 0.0, carried.y),
      size,
      directionAt(aim.x, 0.9) * lift * mix(0.5, 1.2, aim.y),
      0.5 * size * size * strength * shown * fadeOver(age / flightTime) * aim.z,
      0.6 * wind,
      vec2u(site, seed),
    )
  );
}

@compute @workgroup_size(fingersPerBow)
fn listBows(@builtin(global_invocation_id) invocation: vec3u) {
  let bow = bows[invocation.y];
  let finger = invocation.x;
  let cycles = bow.flights + f32(finger) / f32(fingersPerBow);
  let seed = (u32(cycles) % flightLoop) * fingersPerBow + finger;
  let age = fract(cycles) * flightTime;
  let aim = random4(bow.seed, seed, 1u);
  let outward = vec2f(-bow.heading.y, bow.heading.x) * (f32(finger % 2u) * 2.0 - 1.0);
  let along = 0.35 * aim.x * aim.x;
  let place = bow.position + outward * 0.5 * bow.beam * ease(-0.15, 0.35, along)
    - bow.heading * (along * bow.length + bow.speed * age);
  var rest = place;
  var level = 0.0;
  for (var turn = 0u; turn < dynamicCount(2u); turn++) {
    let sample = surfaceAt(bow.body, rest);
    level = sample.position.y;
    rest += restStep(sample, place);
  }
  let lift = sqrt(2.0 * gravity * bow.height) * mix(0.8, 1.7, aim.y);
  let carried = 0.55 * bow.speed * bow.heading;
  let thrown = outward * lift * mix(0.4, 1.0, aim.z);
  let size = 0.3 * bow.beam;
  list(
    Finger(
      vec3f(place.x, level, place.y),
      age,
      vec3f(carried.x, 0.0, carried.y),
      size,
      vec3f(thrown.x, lift, thrown.y),
      0.16 * bow.height * bow.speed * size * fadeOver(max(age * gravity / (2.4 * lift), age / flightTime)),
      0.4 * waters[bow.body].wind,
      vec2u(bow.seed, seed),
    )
  );
}

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) invocation: vec3u) {
  let count = atomicLoad(&listed.count);
  for (var job = invocation.x / lanes; job < count; job += scatterThreads / lanes) {
    let finger = listed.fingers[job];
    let pixels = pixelsAcross(finger.size, finger.start);
    drawFinger(finger, 1.5 * pixels * pixels, invocation.x % lanes);
  }
}
