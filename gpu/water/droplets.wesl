// Spray where a flow breaks. It follows from the grid as it is now, so it has no history.
import package::core::maths::{directionAt, ease, random4, square};
import package::water::body::{gravity, turnedFrom, waters};
import package::water::current::{currentAt, driftLoop, driftPeriods};
import package::water::spray::{Finger, drawFinger, lanes, mayShow, pixelsAcross};

struct Spraying {
  body: u32,
  // The number of invocations that `scatter` is run with.
  threads: u32,
  // Sites along each side of the grid.
  sites: vec2u,
}

struct SpraySites {
  count: atomic<u32>,
  // A site's number, above ten bits of its kick.
  sites: array<u32>,
}

var<uniform> spraying: Spraying;
var<storage, read_write> spraySites: SpraySites;

// The number of fingers of spray that each site has in the air.
const fingers = 4u;
const threadsPerSite = fingers * lanes;
// A kick is the upward speed of spray, in metres a second. These are the least that throws any, and the most that
// lands again within `flightTime`.
const kicks = vec2f(0.5, 5.0);
const flightTime = 0.5 * driftPeriods.x;

fn siteSize() -> vec2f {
  return 2.0 * waters[spraying.body].halfExtents / vec2f(spraying.sites);
}

fn sitePlace(site: vec2f) -> vec2f {
  return waters[spraying.body].center.xz
    + turnedFrom(spraying.body, site * siteSize() - waters[spraying.body].halfExtents);
}

// White water is thrown up where it climbs or stands steep, and where it runs into something slower.
@compute @workgroup_size(8, 8)
fn choose(@builtin(global_invocation_id) invocation: vec3u) {
  if any(invocation.xy >= spraying.sites) { return; }
  let place = sitePlace(vec2f(invocation.xy) + 0.5);
  let current = currentAt(spraying.body, place);
  let speed = length(current.velocity);
  // Only a waterfall leaves slow water this white.
  let boiling = 3.0 * ease(0.8, 1.0, current.foam);
  if max(speed, boiling) < kicks.x { return; }
  let size = siteSize().x;
  let heading = current.velocity / (speed + 1e-6);
  let ahead = currentAt(spraying.body, place + heading * size);
  let checked = speed - dot(ahead.velocity, heading);
  let thrust = 0.5 * max(dot(current.slope, current.velocity), 0.0)
    + 0.9 * max(checked, 0.0)
    + (0.22 + 0.8 * ease(0.5, 1.5, length(current.slope))) * min(speed, 6.0);
  let kick = max(min(thrust, min(1.5 * speed, kicks.y)), boiling) * ease(0.03, 0.3, max(current.foam, ahead.foam))
    * ease(0.0, 0.2 * size, current.depth);

  let position = vec3f(place.x, current.level, place.y);
  let reach = speed * flightTime + size + 2.0;
  if kick <= kicks.x || !mayShow(position, reach) || pixelsAcross(size, position) < 1.0 { return; }
  spraySites.sites[atomicAdd(&spraySites.count, 1u)] = ((invocation.y * spraying.sites.x + invocation.x) << 10u)
    | u32(kick / kicks.y * 1023.0);
}

fn throwFinger(site: u32, kick: f32, finger: u32, lane: u32) {
  let cycles = 2.0 * waters[spraying.body].driftCycles.x + random4(site, finger, 0u).x;
  let seed = (u32(cycles) % (2u * driftLoop)) * fingers + finger;
  let age = fract(cycles) * flightTime;
  let aim = random4(site, seed, 1u);
  let place = sitePlace(vec2f(vec2u(site % spraying.sites.x, site / spraying.sites.x)) + aim.xy);
  let current = currentAt(spraying.body, place);
  let lift = kick * mix(0.45, 1.1, aim.z * aim.z);
  let carried = vec3f(current.velocity.x, 0.0, current.velocity.y) * 0.7;
  // The water that threw it was further upstream then, or spray would run ahead of a front.
  let start = vec3f(place.x, current.level, place.y) - carried * 0.6 * age;
  let thrown = directionAt(aim.w, 0.9) * lift;
  let size = siteSize().x;
  let pixels = pixelsAcross(size, start);
  let life = age * gravity / (2.6 * lift);
  let share = square(lift / kicks.y);
  let water = 1.25 * size * size * share * ease(kicks.x, 1.5, kick) * ease(0.0, 0.25, life)
    * ease(1.0, 0.3, max(life, age / flightTime)) * ease(1.0, 2.0, pixels) * ease(0.9, 1.0, current.known);
  if water <= 0.0 { return; }
  // Further off, fewer droplets stand for the same water.
  let droplets = 1.1 * pixels * pixels * share;
  drawFinger(Finger(start, age, carried, size, thrown, water, vec2f(0.0), vec2u(site, seed)), droplets, lane);
}

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) invocation: vec3u) {
  let count = atomicLoad(&spraySites.count) * fingers;
  for (var job = invocation.x / lanes; job < count; job += spraying.threads / lanes) {
    let entry = spraySites.sites[job / fingers];
    throwFinger(entry >> 10u, f32(entry & 1023u) / 1023.0 * kicks.y, job % fingers, invocation.x % lanes);
  }
}
