// Water that is thrown up, and the air that is driven down into it. `ground` is the height of the surface.
import package::common::maths::{approach, directionAt, ease};
import package::particles::emitter::{Emitter, Particle, puff, puffShape, randomOf, randomOfBirth};
import package::particles::flight::{Throw, flown};

// Most are ragged jets that open into mist as they slow, and the rest are drops.
fn spray(emitter: Emitter, index: u32) -> Particle {
  let aim = randomOf(emitter, index, 0u);
  let nature = randomOf(emitter, index, 1u);
  let isDrop = index % 3u != 0u;
  // The middle goes highest, and a low crown spreads round it.
  let out = aim.y * aim.y;
  let direction = directionAt(aim.x, mix(0.998, 0.72, out));
  let speed = mix(13.0, 6.0, sqrt(out)) * mix(0.3, 1.0, aim.z) * select(1.0, 1.25, isDrop);
  let thrown = Throw(direction * vec3f(0.9, 0.0, 0.9), direction * speed, select(0.7, 1.6, isDrop));
  let head = flown(emitter, thrown, emitter.age);
  let life = emitter.age / (emitter.duration * mix(0.6, 1.0, aim.w));
  let radius = emitter.size * select(mix(0.06, 0.13, nature.x) * (1.0 + 4.5 * life), mix(0.008, 0.022, nature.x), isDrop);
  let opacity = select(0.7 * (1.0 - life) * (1.0 - life), 1.0, isDrop) * ease(1.0, 0.6, life) * ease(-0.5, 0.5, (head.y - emitter.ground) / radius);
  let tail = flown(emitter, thrown, max(emitter.age - select(0.24, 0.014, isDrop), 0.0));
  return Particle(tail, radius, head, puffShape, emitter.color, opacity, vec3f(0.0), select(0.5 + 0.45 * life, 0.0, isDrop), nature.yzw * 8.0 + life);
}

// A cloud of bubbles that swells from the charge and rises.
fn bubbles(emitter: Emitter, index: u32) -> Particle {
  let aim = randomOf(emitter, index, 0u);
  let nature = randomOf(emitter, index, 1u);
  let life = emitter.age / (emitter.duration * mix(0.5, 1.0, aim.w));
  let swollen = approach(emitter.age, 0.06) + 0.5 * sqrt(life);
  let offset = directionAt(aim.x, 2.0 * aim.y - 1.0) * sqrt(aim.z) * 0.8 * swollen + vec3f(0.0, mix(0.3, 1.3, nature.x) * emitter.age, 0.0);
  let center = emitter.position + offset * emitter.size;
  let radius = emitter.size * mix(0.25, 0.5, nature.w) * swollen;
  let opacity = saturate(1.0 - life) * ease(0.2, 1.0, (emitter.ground - center.y) / radius);
  return puff(center, radius, emitter.color, opacity, 0.2 + 0.75 * life, nature.xyz * 8.0 + 1.5 * life);
}

// Puffs leave a breaking crest at a steady rate, and particle n is the nth newest, as a fire's are.
fn breaker(emitter: Emitter, index: u32) -> Particle {
  let aim = randomOfBirth(emitter, index, 0u);
  let nature = randomOfBirth(emitter, index, 1u);
  let life = (emitter.age + f32(index)) / f32(emitter.count);
  let strength = emitter.direction.y;
  let along = vec3f(emitter.direction.x, 0.0, emitter.direction.z) * mix(0.15, 0.5, aim.z) * emitter.duration;
  let height = emitter.size * mix(0.2, 1.5, aim.w * aim.w) * strength;
  let start = emitter.position + vec3f(aim.x - 0.5, -0.1, aim.y - 0.5) * emitter.size;
  let before = max(life - 0.25, 0.0);
  let tail = start + along * before + vec3f(0.0, 3.6 * height * before * (1.1 - before), 0.0);
  let head = start + along * life + vec3f(0.0, 3.6 * height * life * (1.1 - life), 0.0);
  let radius = emitter.size * mix(0.55, 1.0, nature.x) * (0.6 + life);
  return Particle(tail, radius, head, puffShape, emitter.color, 0.7 * strength * ease(0.0, 0.2, life) * ease(1.0, 0.25, life), vec3f(0.0), 0.8 + 0.2 * life, nature.yzw * 8.0 + life);
}
