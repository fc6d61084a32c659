// Muzzle flashes, tracers, and the flash of a hit.
import package::common::maths::{directionAt, ease, frameAround};
import package::effects::heat::flameRadiance;
import package::particles::emitter::{Emitter, Particle, flame, randomOf, streak};

// Long tongues down the line of fire, then short petals round the muzzle. It is brightest at once, so that even
// the first frame after a shot shows it.
fn muzzleFlash(emitter: Emitter, index: u32) -> Particle {
  let random = randomOf(emitter, index, 0u);
  let life = emitter.age / emitter.duration;
  let isPetal = index >= 4u;
  let turns = f32(index) / 5.0 + randomOf(emitter, 0u, 1u).x + 0.1 * random.x;
  let direction = frameAround(emitter.direction) * directionAt(turns, select(mix(0.985, 1.0, random.y), mix(0.3, 0.65, random.y), isPetal));
  let reach = emitter.size * select(mix(2.0, 3.8, random.z), mix(0.7, 1.3, random.z), isPetal) * (0.75 + 0.45 * sqrt(life));
  let root = emitter.position + direction * reach * 0.3 * life * life;
  let radius = reach * select(0.2, 0.26, isPetal) * (1.0 + 0.4 * life);
  return flame(root, root + direction * reach, radius, mix(1.55, 0.55, life), ease(1.0, 0.6, life), random.xyw * 8.0 - vec3f(0.0, life, 0.0));
}

// `direction` runs from the round to the end of its streak.
fn tracer(emitter: Emitter) -> Particle {
  return streak(emitter.position + emitter.direction, emitter.position, emitter.size, vec3f(26.0, 7.0, 1.3));
}

fn hitFlash(emitter: Emitter) -> Particle {
  let life = emitter.age / emitter.duration;
  let center = emitter.position + emitter.direction * 0.25 * emitter.size;
  return streak(center, center, emitter.size * (0.45 + 0.3 * life), flameRadiance(mix(1.4, 0.6, life)) * (1.0 - life));
}
