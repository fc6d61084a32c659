// A fire sends out tongues, embers and puffs at a steady rate. Particle n is the nth newest of its kind.
import package::core::maths::{directionAt, ease, square};
import package::effects::heat::flameRadiance;
import package::effects::plume::{plumeClimb, plumeStart, plumeWindTime, updraughtOf};
import package::noise::noise::perlin;
import package::particles::emitter::{Emitter, Particle, flame, puff, randomOfBirth, streak};

// Where smoke that left some seconds ago has been carried to, and those seconds; newest first.
var<storage> trailKnots: array<vec4f>;

struct Birth {
  // Seconds.
  age: f32,
  life: f32,
  // Of the fire at that time.
  strength: f32,
  first: vec4f,
  second: vec4f,
}

// The host passes the whole periods that have gone by in the seed, and the rest as `age`, so an old fire is as
// smooth as a new one.
fn birthOf(emitter: Emitter, index: u32) -> Birth {
  let age = (emitter.age + f32(index)) * emitter.duration / f32(emitter.count);
  let strength = f32(age <= emitter.clock.x && age >= emitter.clock.w)
    * saturate((emitter.clock.y + age) / emitter.clock.z);
  return Birth(
    age,
    age / emitter.duration,
    strength,
    randomOfBirth(emitter, index, 0u),
    randomOfBirth(emitter, index, 1u),
  );
}

fn carriedFor(emitter: Emitter, age: f32) -> vec3f {
  var newer = trailKnots[emitter.firstKnot];
  for (var knot = 1u; knot < emitter.knotCount; knot++) {
    let older = trailKnots[emitter.firstKnot + knot];
    if older.w >= age { return mix(newer.xyz, older.xyz, (age - newer.w) / max(older.w - newer.w, 1e-6)); }
    newer = older;
  }
  return newer.xyz;
}

fn tongue(emitter: Emitter, index: u32) -> Particle {
  let birth = birthOf(emitter, index);
  let out = birth.first.x;
  let size = emitter.size * sqrt(birth.strength);
  let spot = directionAt(birth.first.y, 0.0) * sqrt(out) * 0.68 * size;
  // Flames lean with the air that passes them, but cling to their fuel.
  let passing = (carriedFor(emitter, 0.3) - emitter.position) / 0.3 / updraughtOf(emitter.size);
  let lean = 0.55 * passing / sqrt(1.0 + 0.15 * dot(passing, passing));
  let height = size * mix(3.7, 1.4, out) * mix(0.6, 1.0, birth.first.z);
  let axis = normalize(vec3f(0.0, 1.0, 0.0) + lean - 0.6 * spot / max(height, 1e-6) + (birth.second.xyz - 0.5) * 0.22);
  let root = emitter.position + spot + axis * height * (0.3 * birth.life * birth.life * birth.life - 0.07);
  let swelling = ease(0.0, 0.35, birth.life);
  let heat = mix(1.08, 0.8, out) * (1.0 - 0.3 * birth.life * birth.life) * mix(0.75, 1.0, birth.strength);
  let grain = birth.second.xyz * 8.0 - vec3f(0.0, 3.2 * birth.life, 0.0);
  return flame(
    root,
    root + axis * height * (0.45 + 0.55 * swelling),
    size * mix(0.45, 0.68, birth.first.w),
    heat,
    ease(0.0, 0.2, birth.life) * ease(1.0, 0.65, birth.life),
    grain,
  );
}

fn emberAt(emitter: Emitter, birth: Birth, age: f32) -> vec3f {
  let eddy = perlin(birth.second.xyz * 8.0 + vec3f(0.0, 0.9 * age, 0.0)).yzw * 0.22 * age;
  let spread = directionAt(birth.first.x, 0.0) * (0.4 + 0.4 * age) * birth.first.y;
  return carriedFor(emitter, 0.7 * age)
    + (eddy + spread) * emitter.size
    + vec3f(0.0, 0.5 * emitter.size + updraughtOf(emitter.size) * age * mix(0.6, 1.2, birth.first.z), 0.0);
}

fn ember(emitter: Emitter, index: u32) -> Particle {
  let birth = birthOf(emitter, index);
  let life = birth.life / mix(0.4, 1.0, birth.first.w);
  if life >= 1.0 || birth.strength == 0.0 { return Particle(); }
  let emission = flameRadiance(mix(1.0, 0.55, life)) * ease(1.0, 0.7, life) * birth.strength;
  return streak(
    emberAt(emitter, birth, max(birth.age - 0.025, 0.0)),
    emberAt(emitter, birth, birth.age),
    0.008 * sqrt(emitter.size),
    emission,
  );
}

fn fireSmoke(emitter: Emitter, index: u32) -> Particle {
  let birth = birthOf(emitter, index);
  let climbed = plumeClimb(emitter.size, birth.age);
  let radius = (emitter.size * 0.45 + 0.2 * climbed) * mix(0.8, 1.3, birth.first.w) * mix(0.5, 1.0, birth.strength);
  let aside = directionAt(birth.first.x + 0.05 * birth.age, 2.0 * birth.first.y - 1.0) * birth.first.z
    * (0.1 * emitter.size + 0.11 * climbed);
  let center = carriedFor(emitter, plumeWindTime(birth.age))
    + aside
    + vec3f(0.0, plumeStart * emitter.size + climbed, 0.0);
  // As puffs swell they overlap more, so every other one ends early, and then every other of the rest.
  let lasting = vec3f(0.36, 0.64, 1.0)[min(firstTrailingBit(emitter.seed - index), 2u)];
  let opacity = sqrt(birth.strength) * ease(0.4, 2.1, climbed / emitter.size) * saturate(1.7 * (1.0 - birth.life))
    * ease(lasting, 0.55 * lasting, birth.life);
  var particle = puff(
    center,
    radius,
    emitter.color * (1.0 + 1.4 * birth.life),
    opacity,
    0.25 + 0.75 * birth.life + 0.6 * ease(2.0, 0.0, climbed / emitter.size),
    birth.second.xyz * 8.0 + vec3f(0.0, 0.3, 0.2) * birth.age,
  );
  particle.emission = flameRadiance(0.6) * birth.strength * exp(-square(square(climbed / (1.7 * emitter.size))));
  return particle;
}
