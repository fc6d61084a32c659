// Muzzle flashes, tracers, and the flash of a hit.
import package::core::maths::{directionAt, ease, frameAround};
import package::effects::heat::flameRadiance;
import package::particles::emitter::{Emitter, Particle, flame, puff, randomOf, streak};

// Thin jets down the line of fire and a star of them round the muzzle; then a pear of burning gas ahead of it, which
// soot takes over from the outside. It is brightest at once, so that even the first frame after a shot shows it.
fn muzzleFlash(emitter: Emitter, index: u32) -> Particle {
  let random = randomOf(emitter, index, 0u);
  let life = emitter.age / emitter.duration;
  let isPetal = index >= 5u && index < 12u;
  let turns = f32(index) / 7.0 + f32(emitter.seed % 64u) / 64.0 + 0.06 * random.x;
  let direction = frameAround(emitter.direction)
    * directionAt(turns, select(mix(0.965, 1.0, random.y), mix(0.15, 0.6, random.y), isPetal));
  let swollen = emitter.size * (0.75 + 0.45 * sqrt(life));
  if index >= 12u {
    let along = (f32(index - 12u) + random.z) / f32(emitter.count - 12u);
    let radius = swollen * (0.14 + 0.95 * along * sqrt(1.0 - 0.85 * along)) * mix(0.8, 1.2, random.w);
    var gas = puff(
      emitter.position + mix(emitter.direction, direction, 0.6) * swollen * (0.12 + 2.5 * along),
      radius,
      vec3f(0.4, 0.2, 0.1),
      ease(1.0, 0.55, life),
      0.5 + 0.3 * life,
      random.xyw * 8.0 + 0.6 * life,
    );
    gas.emission = flameRadiance(mix(1.15 - 0.25 * along, 0.5, life));
    return gas;
  }
  let reach = swollen * select(mix(2.4, 4.4, random.z), mix(0.8, 1.6, random.z), isPetal);
  let root = emitter.position + direction * reach * (0.3 * life * life - 0.06);
  return flame(
    root,
    root + direction * reach,
    reach * select(0.09, 0.13, isPetal),
    mix(1.45, 0.7, life),
    ease(0.8, 0.3, life),
    random.xyw * 8.0 - vec3f(0.0, life, 0.0),
  );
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
