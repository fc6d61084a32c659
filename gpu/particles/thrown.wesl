// What explosions and hits throw out: sparks, pieces, and the smoke that trails behind burning ones.
import package::core::maths::{approach, directionAt, ease, frameAround};
import package::effects::heat::flameRadiance;
import package::particles::emitter::{Emitter, Particle, blown, chunkShape, puff, randomOf, sprayShape, streak};
import package::particles::flight::{Throw, flown, timeAloft};

// Seconds of flight that a spark's streak shows, as a camera's shutter would.
const shutter = 0.016;

// About the emitter's direction, down to the cosine `lowest`; with no direction, anywhere.
fn scatter(emitter: Emitter, random: vec2f, lowest: f32) -> vec3f {
  if all(emitter.direction == vec3f(0.0)) { return directionAt(random.x, 2.0 * random.y - 1.0); }
  return frameAround(emitter.direction) * directionAt(random.x, mix(lowest, 1.0, random.y));
}

// A spark, which goes out where it lands; or a piece, which tumbles until it lands, lies as it fell, and shrinks away
// at the end of its time. Pieces that do not glow are clods, and are flung more steeply.
fn falling(emitter: Emitter, index: u32, isSpark: bool, glows: bool) -> Particle {
  let aim = randomOf(emitter, index, 0u);
  let nature = randomOf(emitter, index, 1u);
  let bulk = nature.x * nature.x * nature.x;
  let radius = emitter.size * select(mix(0.012, 0.07, bulk), mix(0.004, 0.012, nature.y * nature.y), isSpark);
  let direction = scatter(emitter, aim.xy, select(0.55, 0.1, isSpark || glows));
  let speed = select(14.0 * (1.0 - 0.3 * bulk), 38.0, isSpark) * mix(0.33, 1.0, aim.z);
  let thrown = Throw(direction * 0.12, direction * speed, select(mix(0.7, 2.2, bulk), mix(0.14, 0.42, aim.w), isSpark));
  let time = timeAloft(emitter, thrown, 0.5 * radius);
  let center = flown(emitter, thrown, time);
  if isSpark {
    let cooling = 1.0 - emitter.age / (emitter.duration * mix(0.15, 1.0, nature.x * nature.x));
    if cooling <= 0.0 || time < emitter.age { return Particle(); }
    let twinkle = 1.0 + 0.35 * sin(time * mix(25.0, 60.0, nature.z) + 6.3 * nature.w);
    let emission = flameRadiance(mix(0.55, 1.15, cooling)) * twinkle * ease(0.0, 0.25, cooling);
    return streak(flown(emitter, thrown, max(time - shutter / sqrt(emitter.pace), 0.0)), center, radius, emission);
  }
  let remaining = ease(1.0, 0.8, emitter.age / (emitter.duration * mix(0.75, 1.0, nature.y)));
  let emission = f32(glows) * flameRadiance(0.9 * exp(-emitter.age / mix(0.1, 0.9, aim.w * aim.w)));
  let turned = 6.3 * nature.z + time * (nature.w - 0.5) * 26.0;
  return Particle(
    center,
    radius * remaining,
    center,
    chunkShape,
    emitter.color * mix(0.45, 0.95, aim.w),
    1.0,
    emission,
    turned,
    nature.yzw * 8.0,
  );
}

// Dark fingers of soil that outrun the fire, and crumble as they slow.
fn earth(emitter: Emitter, index: u32) -> Particle {
  let aim = randomOf(emitter, index, 0u);
  let life = saturate(emitter.age / (emitter.duration * mix(0.5, 1.0, aim.w)));
  let thrown = Throw(vec3f(0.0), scatter(emitter, aim.xy, 0.6) * mix(16.0, 34.0, aim.z * aim.y), 0.24);
  let radius = emitter.size * mix(0.17, 0.32, aim.w) * (0.4 * approach(emitter.age, 0.1) + sqrt(life));
  return Particle(
    flown(emitter, thrown, 0.22 * emitter.age),
    radius,
    flown(emitter, thrown, emitter.age),
    sprayShape,
    emitter.color,
    0.9 * ease(1.0, 0.4, life),
    vec3f(0.0),
    life,
    aim.xyz * 8.0,
  );
}

const puffsInStreamer = 10u;

// A burning piece leaves a trail where it has been, in lengths that overlap, swell and drift.
fn streamer(emitter: Emitter, index: u32) -> Particle {
  let aim = randomOf(emitter, index / puffsInStreamer, 0u);
  let nature = randomOf(emitter, index, 1u);
  let along = f32(index % puffsInStreamer) / f32(puffsInStreamer);
  let thrown = Throw(vec3f(0.0), scatter(emitter, aim.xy, 0.3) * mix(17.0, 27.0, aim.z), 0.33);
  // Even lengths of its way, which it covers ever more slowly.
  let times = -thrown.drag * log(0.72 - 0.62 * (along + vec2f(0.0, 1.1 / f32(puffsInStreamer))));
  let age = emitter.age - times.x;
  let life = age / ((emitter.duration - 0.7) * mix(0.55, 1.0, aim.w) * (1.0 - 0.4 * along));
  if age < 0.0 || life >= 1.0 { return Particle(); }
  var since = emitter;
  since.age = age;
  since.drift *= age / emitter.age;
  let wander = ((nature.xyz - 0.5) * 0.16 * sqrt(age) + vec3f(0.0, 0.12 * age, 0.0)) * emitter.size + blown(since, 0.2);
  let radius = emitter.size * (mix(0.17, 0.025, along) + 0.28 * pow(age, 0.7));
  let opacity = 0.9 * (1.0 - life) * (1.0 - life) / (1.0 + 1.5 * age) * ease(0.0, 0.012, age);
  var particle = puff(
    flown(emitter, thrown, times.x) + wander,
    radius,
    emitter.color,
    opacity,
    0.4 + 0.55 * life,
    nature.xyz * 8.0 + 0.3 * age,
  );
  particle.head = flown(emitter, thrown, min(times.y, emitter.age)) + wander;
  particle.emission = flameRadiance(0.9) * exp(-max(emitter.age - times.y, 0.0) / 0.012 - emitter.age / 0.35);
  return particle;
}

// Dust or gun smoke that is puffed out along the emitter's direction, stops, and drifts. It shows after `onset` of its
// life.
fn spurt(emitter: Emitter, index: u32, reach: f32, lowest: f32, thickness: f32, onset: f32) -> Particle {
  let aim = randomOf(emitter, index, 0u);
  let nature = randomOf(emitter, index, 1u);
  let life = emitter.age / (emitter.duration * mix(0.55, 1.0, nature.w));
  if life >= 1.0 { return Particle(); }
  let progress = 1.0 - exp(-emitter.age / 0.07);
  let along = (f32(index) + aim.z) / f32(emitter.count);
  let offset = scatter(emitter, aim.xy, lowest) * reach * (along * progress + 0.25 * along * life)
    + vec3f(0.0, 0.4 * life, 0.0);
  let radius = emitter.size * reach * mix(0.17, 0.3, aim.w) * (0.25 + 0.75 * progress + 1.5 * sqrt(life));
  let opacity = thickness * (1.0 - life) * (1.0 - life) / (1.0 + 2.0 * life) * ease(0.0, onset, life);
  return puff(
    emitter.position + offset * emitter.size + blown(emitter, 0.15),
    radius,
    emitter.color,
    opacity,
    0.35 + 0.6 * life,
    nature.xyz * 8.0 + 0.8 * life,
  );
}
