// Values that vary. A number is held as its least, its greatest, its power and a link, and a vector as two `vec4f`s:
// its least and its power, then its greatest and a link. A link of 0 is a plain range. Any other is a place in the
// table, which says what picks within the range, how many keys the curve and the envelope have, and `vary`. The keys
// follow, each as a value and then where it is.
import package::particles::sources::{layers, tableAt};
import package::queries::effects::kernel::maths::draw;

const randomSource = 0.0;
const sharedSource = 1.0;
const orderSource = 2.0;
const shapeSource = 3.0;

// What tells one particle's values from another's. All but the seed run from 0 to 1.
struct Traits {
  layer: u32,
  seed: u32,
  order: f32,
  // How far it started from its shape's axis.
  rim: f32,
  // How far its layer had got at its birth.
  progress: f32,
}

// Each value's channel of randomness. They are part of the format: to change one would change every effect's look.
const sharedChannel = 0u;
const chanceChannel = 1u;
const jitterChannel = 2u;
const burstChannel = 3u;
const rateChannel = 4u;
const lifetimeChannel = 5u;
const shapeChannel = 6u;
const positionChannel = 10u;
const distanceChannel = 13u;
const velocityChannel = 14u;
const speedChannel = 17u;
const gravityChannel = 18u;
const dragChannel = 19u;
const accelerationChannel = 20u;
const orbitChannel = 23u;
const noiseChannel = 24u;
const curlChannel = 28u;
const attractionChannel = 29u;
const speedLimitChannel = 30u;
const restitutionChannel = 31u;
const frictionChannel = 32u;
const sizeChannel = 33u;
const colorChannel = 34u;
const opacityChannel = 35u;
const emissionChannel = 36u;
const heatChannel = 37u;
const erosionChannel = 38u;
const flickerChannel = 39u;
const stretchChannel = 41u;
const lengthChannel = 42u;
const rotationChannel = 43u;
const spinChannel = 44u;
const proportionsChannel = 45u;
const thicknessChannel = 48u;
const distortionChannel = 49u;
const frameChannel = 50u;
const tumbleChannel = 51u;
const varyChannels = 1024u;

// Of some entries of the table, `stride` apart and in rising order of `w`: the last that is not past `x`, or the first.
fn entryBefore(first: u32, count: u32, stride: u32, x: f32) -> u32 {
  var low = 0u;
  var high = count;
  while high - low > 1u {
    let middle = (low + high) >> 1u;
    if tableAt(first + middle * stride).w <= x { low = middle; } else { high = middle; }
  }
  return low;
}

fn curveAt(first: u32, count: u32, x: f32) -> vec3f {
  let index = entryBefore(first, count, 1u, x);
  let before = tableAt(first + index);
  let after = tableAt(first + min(index + 1u, count - 1u));
  return mix(before.xyz, after.xyz, saturate((x - before.w) / max(after.w - before.w, 1e-9)));
}

// Where a particle is within a range.
fn pick(traits: Traits, link: f32, power: f32, channel: u32) -> f32 {
  var source = randomSource;
  if link != 0.0 { source = tableAt(layers[traits.layer].firstKey + u32(link)).x; }
  var share = draw(traits.seed, select(channel, sharedChannel, source == sharedSource));
  if source >= orderSource { share = select(traits.order, traits.rim, source == shapeSource); }
  if power == 1.0 { return share; }
  return pow(max(share, 1e-20), power);
}

// All that multiplies a range. With a `life` below 0, the curve is left out.
fn factorOf(traits: Traits, link: f32, channel: u32, life: f32) -> vec3f {
  var factor = vec3f(1.0);
  if link == 0.0 { return factor; }
  var first = layers[traits.layer].firstKey + u32(link);
  let header = tableAt(first);
  first += 1u;
  if header.w > 0.0 { factor *= 1.0 - header.w * draw(traits.seed, varyChannels + channel); }
  for (var turn = 0u; turn < 2u; turn++) {
    let count = u32(select(header.y, header.z, turn == 1u));
    let x = select(life, traits.progress, turn == 1u);
    if count > 0u && x >= 0.0 { factor *= curveAt(first, count, x); }
    first += count;
  }
  return factor;
}

fn numberOf(traits: Traits, value: vec4f, channel: u32, life: f32) -> f32 {
  var number = value.x;
  if value.x != value.y { number = mix(value.x, value.y, pick(traits, value.w, value.z, channel)); }
  if value.w == 0.0 { return number; }
  return number * factorOf(traits, value.w, channel, life).x;
}

// Each part of a vector has a draw of its own.
fn vectorOf(traits: Traits, least: vec4f, greatest: vec4f, channel: u32, life: f32) -> vec3f {
  var vector = least.xyz;
  if any(least.xyz != greatest.xyz) {
    var shares = vec3f(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
      shares = vec3f(shares.yz, pick(traits, greatest.w, least.w, channel + axis));
    }
    vector = mix(least.xyz, greatest.xyz, shares);
  }
  return vector * factorOf(traits, greatest.w, channel, life);
}

// The parts of a colour share one.
fn colorOf(traits: Traits, least: vec4f, greatest: vec4f, channel: u32, life: f32) -> vec3f {
  var color = least.xyz;
  if any(least.xyz != greatest.xyz) { color = mix(color, greatest.xyz, pick(traits, greatest.w, least.w, channel)); }
  return color * factorOf(traits, greatest.w, channel, life);
}

// The mean of a number from a particle's birth to `life`. Times its age, that is how far a speed has taken it.
fn meanOf(traits: Traits, value: vec4f, channel: u32, life: f32) -> f32 {
  let number = numberOf(traits, value, channel, -1.0);
  if value.w == 0.0 { return number; }
  let first = layers[traits.layer].firstKey + u32(value.w) + 1u;
  let count = u32(tableAt(first - 1u).y);
  if count == 0u { return number; }
  let end = max(life, 1e-9);
  var before = vec2f(tableAt(first).x, 0.0);
  var area = 0.0;
  for (var index = 0u; index < count && before.y < end; index++) {
    let key = tableAt(first + index).xw;
    let reached = mix(before, key, saturate((end - before.y) / max(key.y - before.y, 1e-9)));
    area += 0.5 * (before.x + reached.x) * (reached.y - before.y);
    before = reached;
  }
  return number * (area + before.x * (end - before.y)) / end;
}
