// Water that is thrown up, and the air that is driven down into it. `ground` is the height of the surface.
import package::core::maths::{approach, directionAt, ease};
import package::particles::emitter::{Emitter, Particle, puff, puffShape, randomOf, sprayShape};
import package::particles::flight::{Throw, flown};

// Most are drops, and the rest are jets that break up as they slow.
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
  let radius = emitter.size
    * select(mix(0.13, 0.26, nature.x) * (0.6 + 2.8 * sqrt(life)), mix(0.004, 0.013, nature.x), isDrop);
  let opacity = select(1.0 - life, 0.8, isDrop) * ease(1.0, 0.6, life)
    * ease(-0.5, 0.5, (head.y - emitter.ground) / radius);
  let tail = flown(emitter, thrown, max(emitter.age - select(0.3, 0.012, isDrop), 0.0));
  return Particle(
    tail,
    radius,
    head,
    select(sprayShape, puffShape, isDrop),
    emitter.color,
    opacity,
    vec3f(0.0),
    select(sqrt(life), 0.0, isDrop),
    nature.yzw * 8.0 + life,
  );
}

// A cloud of bubbles that swells from the charge and rises.
fn bubbles(emitter: Emitter, index: u32) -> Particle {
  let aim = randomOf(emitter, index, 0u);
  let nature = randomOf(emitter, index, 1u);
  let life = emitter.age / (emitter.duration * mix(0.5, 1.0, aim.w));
  let swollen = approach(emitter.age, 0.06) + 0.5 * sqrt(life);
  let offset = directionAt(aim.x, 2.0 * aim.y - 1.0) * sqrt(aim.z) * 0.8 * swollen
    + vec3f(0.0, mix(0.3, 1.3, nature.x) * emitter.age, 0.0);
  let center = emitter.position + offset * emitter.size;
  let radius = emitter.size * mix(0.25, 0.5, nature.w) * swollen;
  let opacity = saturate(1.0 - life) * ease(0.2, 1.0, (emitter.ground - center.y) / radius);
  // Less daylight reaches the deeper ones.
  let albedo = emitter.color * 0.7 * exp(-vec3f(0.5, 0.3, 0.25) * max(emitter.ground - center.y, 0.0));
  return puff(center, radius, albedo, 0.5 * opacity, 0.5 + 0.45 * life, nature.xyz * 8.0 + 1.5 * life);
}
