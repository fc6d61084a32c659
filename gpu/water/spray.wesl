// Spray: fingers of droplets, each about a pixel wide, added up as optical depth. Integer sums do not depend on their
// order.
import package::core::maths::{directionAt, random4, square};
import package::core::view::{pixelOf, pixelSize, view};
import package::shadows::cascades::sunInAir;
import package::sky::daylight::daylight;
import package::smoke::shadow::sunPastSmoke;
import package::water::band::{bandIndex, isInBuffer};
import package::water::body::gravity;
import package::water::mist::{depthCode, mistUnit};

var<storage, read_write> mistOut: array<atomic<u32>>;
// The depth of the solid or of the water's surface, whichever is nearer.
var nearestDepth: texture_2d<f32>;

// The number of invocations that draw each finger.
const lanes = 32u;
// Seconds that the shutter is open.
const exposure = 0.016;
// In pixels.
const longestStreak = 6.0;

struct Finger {
  start: vec3f,
  // Seconds since it was thrown.
  age: f32,
  // All its droplets have the first of these velocities, and its tip has the second as well.
  carried: vec3f,
  // Metres across its root.
  size: f32,
  thrown: vec3f,
  // The square metres that its droplets cover.
  water: f32,
  // The acceleration that the wind gives its finest droplets.
  blown: vec2f,
  seeds: vec2u,
}

fn sunAt(position: vec3f) -> f32 {
  return sunInAir(position) * sunPastSmoke(position, daylight.sunDirection);
}

fn addMist(pixel: vec2u, depth: f32, thickness: f32, sunlit: f32, dither: f32) {
  let counts = vec2u(mistUnit * vec2f(thickness, thickness * sunlit) + dither);
  if counts.x == 0u || !isInBuffer(pixel) { return; }
  atomicAdd(&mistOut[2u * bandIndex(pixel)], (counts.x << 16u) | counts.y);
  atomicAdd(&mistOut[2u * bandIndex(pixel) + 1u], counts.x * depthCode(depth));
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
  let thickness = min(area / (size * size * points), 0.9);
  for (var point = 0.0; point < points; point += 1.0) {
    addMist(vec2u(clamp(center - step * point, vec2f(0.0), view.size - 1.0)), depth, thickness, sunlit, dither);
  }
}

// Draws one lane's share of a finger, in about `droplets` droplets. The last of them fades in.
fn drawFinger(finger: Finger, droplets: f32, lane: u32) {
  let age = finger.age;
  let lift = length(finger.thrown);
  let sunlit = sunAt(finger.start + (finger.carried + finger.thrown) * age + vec3f(0.0, 0.3 * finger.size, 0.0));
  let count = clamp(droplets, 4.0, 768.0);
  let strand = random4(finger.seeds.x, finger.seeds.y, ~(lane % 6u)).xyz - 0.5;
  for (var index = lane; f32(index) < count; index += lanes) {
    let own = random4(finger.seeds.x, finger.seeds.y, 2u + index);
    // A finger is thick at its root, and its tip frays.
    let along = own.x * mix(own.x, 1.0, 0.6);
    let aside = directionAt(own.y, 2.0 * own.z - 1.0) * own.w;
    let velocity = finger.carried + finger.thrown * mix(0.25, 1.0, along)
      + lift * (0.4 * strand * along + 0.13 * aside);
    let coarseness = fract(own.w * 37.0);
    // The wind holds fine droplets up, as it carries them off.
    let wind = finger.blown * (1.0 - 0.8 * coarseness);
    let gained = vec3f(wind.x, -gravity / (1.0 + 0.15 * length(wind)), wind.y) * age;
    let position = finger.start
      + aside * finger.size * vec3f(0.7, 0.15, 0.7) * (1.0 - 0.7 * along) + (velocity + 0.5 * gained) * age;
    let exposed = saturate(0.25 + 0.8 * along + 0.5 * dot(aside + strand, daylight.sunDirection));
    splat(
      position,
      velocity + gained,
      finger.water * (0.5 + 1.5 * square(coarseness)) / count * saturate(count - f32(index)),
      sunlit * exposed,
      fract(own.y * 53.0),
    );
  }
}

// Whether anything within `reach` metres of a point may be in the picture.
fn mayShow(position: vec3f, reach: f32) -> bool {
  let across = abs(vec2f(dot(position, view.right), dot(position, view.up)));
  return all(across - 0.5 * view.size * pixelSize(dot(position, view.forward) + reach) <= vec2f(reach));
}

// The pixels that a length spans at a point.
fn pixelsAcross(size: f32, position: vec3f) -> f32 {
  return size / pixelSize(max(dot(position, view.forward), 1e-3));
}
