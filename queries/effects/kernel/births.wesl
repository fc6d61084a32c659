// Which particle a slot holds, and when it was born. A particle's seed follows from its layer's name, its number and
// its parent's seed, and never from its slot.
import package::particles::sources::{emitters, layers};
import package::queries::effects::kernel::groups::StartValues;
import package::queries::effects::kernel::maths::{draw, never, scrambled, shareOfWord};
import package::queries::effects::kernel::past::agoAtDistance;
import package::queries::effects::kernel::records::{Run, burstRun, distanceRun, heldRun, lifeEvent, rateRun};
import package::queries::effects::kernel::values::{burstChannel, chanceChannel, jitterChannel, varyChannels};

struct Birth {
  seed: u32,
  number: u32,
  // For a layer of the effect itself, how long ago it was. For a child, how long after its event. Below 0 if never.
  time: f32,
  // The count of its burst, or 0 in a stream.
  count: f32,
  progress: f32,
}

// Its place in its burst, from 0 to 1. In a stream, these come round evenly.
fn orderOf(birth: Birth) -> f32 {
  if birth.count == 0.0 { return shareOfWord(birth.number * 3242174889u); }
  return f32(birth.number) / max(birth.count - 1.0, 1.0);
}

fn seedOf(parent: u32, layer: u32, salt: u32, number: u32) -> u32 {
  return scrambled(scrambled(parent ^ layers[layer].salt, salt), number);
}

fn rootBirth(run: Run, layer: u32, index: u32) -> Birth {
  let number = run.number + index;
  var birth = Birth(seedOf(emitters[run.emitter].seed, layer, run.salt, number), number, run.age, 0.0, run.progress);
  let passed = f32(index) + layers[layer].jitter * draw(birth.seed, jitterChannel);
  if run.kind == burstRun { birth.count = run.rate; }
  if run.kind == heldRun { birth.count = run.slope; }
  if run.kind == distanceRun {
    birth.time = select(agoAtDistance(run.emitter, run.age - passed / run.rate), -1.0, passed > run.age * run.rate);
    birth.progress -= birth.time / layers[layer].duration;
  }
  if run.kind == rateRun && passed > 0.0 {
    // The time at which a rate that changes evenly has added up to this many.
    let after = 2.0 * passed / max(run.rate + sqrt(max(run.rate * run.rate + 2.0 * run.slope * passed, 0.0)), 1e-12);
    // Rounding must not leave out one that is born at this very moment.
    birth.time = select(-1.0, max(run.age - after, 0.0), run.age - after > -1e-5);
    birth.progress += after / layers[layer].duration;
  }
  if run.progress < 0.0 { birth.progress = orderOf(birth); }
  return birth;
}

// `slot` is one of `slots` for one event of its parent, which was `since` seconds ago. The parent has `left` to live.
fn childBirth(parent: u32, layer: u32, event: u32, slot: u32, slots: u32, since: f32, left: f32) -> Birth {
  let start = layers[layer].start;
  if slot < layers[layer].burstSlots {
    let own = scrambled(parent ^ layers[layer].salt, event);
    let burst = layers[layer].burst;
    let drawn = mix(burst.x, burst.y, pow(max(draw(own, burstChannel), 1e-20), burst.z));
    let count = floor(drawn * (1.0 - burst.w * draw(own, varyChannels + burstChannel)) + 0.5);
    let time = select(-1.0, start, f32(slot) < count);
    return Birth(seedOf(parent, layer, 2u * event, slot), slot, time, count, f32(slot) / max(count - 1.0, 1.0));
  }
  let rate = layers[layer].rate;
  let span = min(layers[layer].duration, select(never, left - start, layers[layer].event == lifeEvent));
  let emitted = min(since - start, span);
  // The last slot holds the newest. A ribbon has one more than has been born, which stays at its head.
  let counted = ceil(emitted * rate) + f32(layers[layer].isRibbon) - f32(slots - slot);
  let number = u32(max(counted, 0.0));
  let seed = seedOf(parent, layer, 2u * event + 1u, number);
  var time = (counted + layers[layer].jitter * draw(seed, jitterChannel)) / rate;
  if layers[layer].isRibbon != 0u { time = min(time, emitted); }
  let isBorn = counted >= 0.0 && time <= emitted && emitted > 0.0;
  return Birth(seed, number, select(-1.0, start + time, isBorn), 0.0, saturate(time / span));
}

// Whether a birth that has a slot does happen. A rate that varies between particles or parents is thinned here.
fn happens(birth: Birth, values: StartValues) -> bool {
  return draw(birth.seed, chanceChannel) < values.chance * select(1.0, values.rateShare, birth.count == 0.0);
}
