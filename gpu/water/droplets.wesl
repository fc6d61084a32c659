// Spray where a flow breaks: fingers of droplets, each about a pixel wide, added up as optical depth. Integer sums do
// not depend on their order. It follows from the grid as it is now, so it has no history.
import package::core::maths::{directionAt, ease, random4, square};
import package::core::view::{pixelOf, pixelSize, view};
import package::shadows::cascades::sunInAir;
import package::sky::daylight::daylight;
import package::smoke::shadow::sunPastSmoke;
import package::water::band::{bandIndex, isInBuffer};
import package::water::body::{gravity, turnedFrom, waters};
import package::water::current::{currentAt, driftLoop, driftPeriods};
import package::water::mist::mistUnit;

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
var<storage, read_write> mistOut: array<atomic<u32>>;
// The depth of the solid or of the water's surface, whichever is nearer.
var nearestDepth: texture_2d<f32>;

// The number of fingers of spray that each site has in the air, and of invocations that draw each finger.
const fingers = 4u;
const lanes = 32u;
const threadsPerSite = fingers * lanes;
// A kick is the upward speed of spray, in metres a second. These are the least that throws any, and the most that
// lands again within `flightTime`.
const kicks = vec2f(0.5, 5.0);
const flightTime = 0.5 * driftPeriods.x;
// Seconds that the shutter is open.
const exposure = 0.016;
// In pixels.
const longestStreak = 6.0;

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
  if speed < kicks.x { return; }
  let size = siteSize().x;
  let heading = current.velocity / speed;
  let ahead = currentAt(spraying.body, place + heading * size);
  let checked = speed - dot(ahead.velocity, heading);
  let thrust = 0.5 * max(dot(current.slope, current.velocity), 0.0)
    + 0.9 * max(checked, 0.0)
    + (0.22 + 0.8 * ease(0.5, 1.5, length(current.slope))) * min(speed, 6.0);
  let kick = min(thrust, min(1.5 * speed, kicks.y)) * ease(0.03, 0.3, max(current.foam, ahead.foam))
    * ease(0.0, 0.2 * size, current.depth);

  let position = vec3f(place.x, current.level, place.y);
  let depth = dot(position, view.forward);
  let reach = speed * flightTime + size + 2.0;
  let outside = abs(vec2f(dot(position, view.right), dot(position, view.up)))
    - 0.5 * view.size * pixelSize(depth + reach);
  if kick <= kicks.x || any(outside > vec2f(reach)) || size < pixelSize(depth) { return; }
  spraySites.sites[atomicAdd(&spraySites.count, 1u)] = ((invocation.y * spraying.sites.x + invocation.x) << 10u)
    | u32(kick / kicks.y * 1023.0);
}

// Spreads `area` square metres of water along the way that it moves while the shutter is open.
fn splat(position: vec3f, velocity: vec3f, area: f32, sunlit: f32, dither: f32) {
  let depth = dot(position, view.forward);
  let size = pixelSize(depth);
  let center = pixelOf(position);
  if depth <= view.near || any(abs(center - 0.5 * view.size) >= 0.5 * view.size)
      || depth >= textureLoad(nearestDepth, vec2u(center), 0).x {
    return;
  }
  let moved = vec2f(dot(velocity, view.right), -dot(velocity, view.up)) * (exposure / size);
  let points = clamp(ceil(length(moved)), 1.0, longestStreak);
  let step = moved / max(length(moved), 1.0);
  // Spray that is too near for its droplets to hold all its water thins out.
  let thickness = mistUnit * min(area / (size * size * points), 0.9);
  let counts = vec2u(vec2f(thickness, thickness * sunlit) + dither);
  for (var point = 0.0; point < points && counts.x > 0u; point += 1.0) {
    let pixel = vec2u(clamp(center - step * point, vec2f(0.0), view.size - 1.0));
    if isInBuffer(pixel) { atomicAdd(&mistOut[bandIndex(pixel)], (counts.x << 16u) | counts.y); }
  }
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
  let pixels = size / pixelSize(max(dot(start, view.forward), 1e-3));
  let life = age * gravity / (2.6 * lift);
  let share = square(lift / kicks.y);
  let water = 1.25 * size * size * share * ease(kicks.x, 1.5, kick) * ease(0.0, 0.25, life)
    * ease(1.0, 0.3, max(life, age / flightTime)) * ease(1.0, 2.0, pixels) * ease(0.9, 1.0, current.known);
  if water <= 0.0 { return; }
  let top = start + (carried + thrown) * age + vec3f(0.0, 0.3 * size, 0.0);
  let sunlit = sunInAir(top) * sunPastSmoke(top, daylight.sunDirection);

  // Further off, fewer droplets stand for the same water, and the last of them fades in.
  let count = clamp(1.1 * pixels * pixels * share, 4.0, 768.0);
  let strand = random4(site, seed, ~(lane % 6u)).xyz - 0.5;
  for (var index = lane; f32(index) < count; index += lanes) {
    let own = random4(site, seed, 2u + index);
    // A finger is thick at its root, and its tip frays.
    let along = own.x * mix(own.x, 1.0, 0.6);
    let aside = directionAt(own.y, 2.0 * own.z - 1.0) * own.w;
    let velocity = carried + thrown * mix(0.25, 1.0, along) + lift * (0.4 * strand * along + 0.13 * aside);
    let position = start
      + aside * size * vec3f(0.7, 0.15, 0.7) * (1.0 - 0.7 * along) + velocity * age - vec3f(0.0, 4.9 * age * age, 0.0);
    let exposed = saturate(0.25 + 0.8 * along + 0.5 * dot(aside + strand, daylight.sunDirection));
    let weight = 0.5 + 1.5 * square(fract(own.w * 37.0));
    splat(
      position,
      velocity - vec3f(0.0, gravity * age, 0.0),
      water * weight / count * saturate(count - f32(index)),
      sunlit * exposed,
      fract(own.y * 53.0),
    );
  }
}

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) invocation: vec3u) {
  let count = atomicLoad(&spraySites.count) * fingers;
  for (var job = invocation.x / lanes; job < count; job += spraying.threads / lanes) {
    let entry = spraySites.sites[job / fingers];
    throwFinger(entry >> 10u, f32(entry & 1023u) / 1023.0 * kicks.y, job % fingers, invocation.x % lanes);
  }
}
