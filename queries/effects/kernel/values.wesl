// Values that vary. A layer's record has each value as a constant, and a list of those that vary for each group of
// values that are needed together. A shader's functions are all inlined, so a call for each value would take a driver
// many times as long to compile.
// In a list, a value is three entries of the table: its least and its power; its greatest and its `vary`; and its
// channel, what picks within its range, where its keys are, and how many it has. A key is a value and then its place.
import package::particles::sources::{layers, tableAt};
import package::queries::effects::kernel::maths::draw;

const randomSource = 0.0;
const sharedSource = 1.0;
const orderSource = 2.0;
const shapeSource = 3.0;
// Each part of a vector has a draw of its own.
const vectorSource = 4.0;
const valueEntries = 3u;
// The keys of its curve count once, and those of its envelope, which follow them, this many times.
const envelopeKey = 256u;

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
const grainChannel = 52u;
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

struct Value {
  parts: vec3f,
  channel: u32,
}

// One value of a list, which is where it starts and its length. `life` is the place in its curve.
fn valueIn(traits: Traits, list: vec2u, index: u32, life: f32) -> Value {
  let base = layers[traits.layer].firstKey;
  let entry = base + list.x + index * valueEntries;
  let least = tableAt(entry);
  let greatest = tableAt(entry + 1u);
  let header = tableAt(entry + 2u);
  let channel = u32(header.x);
  var shares = vec3f(draw(traits.seed, select(channel, sharedChannel, header.y == sharedSource)));
  shares = select(shares, vec3f(traits.order), header.y == orderSource);
  shares = select(shares, vec3f(traits.rim), header.y == shapeSource);
  if header.y == vectorSource {
    shares = vec3f(shares.x, draw(traits.seed, channel + 1u), draw(traits.seed, channel + 2u));
  }
  if least.w != 1.0 { shares = pow(max(shares, vec3f(1e-20)), vec3f(least.w)); }
  var parts = mix(least.xyz, greatest.xyz, shares) * (1.0 - greatest.w * draw(traits.seed, varyChannels + channel));
  var first = base + u32(header.z);
  var place = life;
  for (var counts = u32(header.w); counts > 0u; counts /= envelopeKey) {
    let count = counts % envelopeKey;
    if count > 0u { parts *= curveAt(first, count, place); }
    first += count;
    place = traits.progress;
  }
  return Value(parts, channel);
}

fn numberIf(value: Value, channel: u32, otherwise: f32) -> f32 {
  return select(otherwise, value.parts.x, value.channel == channel);
}

fn vectorIf(value: Value, channel: u32, otherwise: vec3f) -> vec3f {
  return select(otherwise, value.parts, value.channel == channel);
}

// The mean of a curve, which is where its keys start and their count, from a particle's birth to `life`.
fn meanOf(layer: u32, curve: vec2u, life: f32) -> f32 {
  if curve.y == 0u { return 1.0; }
  let first = layers[layer].firstKey + curve.x;
  let end = max(life, 1e-9);
  var before = vec2f(tableAt(first).x, 0.0);
  var area = 0.0;
  for (var index = 0u; index < curve.y && before.y < end; index++) {
    let key = tableAt(first + index).xw;
    let reached = mix(before, key, saturate((end - before.y) / max(key.y - before.y, 1e-9)));
    area += 0.5 * (before.x + reached.x) * (reached.y - before.y);
    before = reached;
  }
  return (area + before.x * (end - before.y)) / end;
}
