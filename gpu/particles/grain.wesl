import package::particles::look::{flamePattern, looks, ribbonKind};
import package::queries::effects::kernel::maths::draw;
import package::queries::effects::kernel::records::Particle;
import package::queries::effects::kernel::values::grainChannel;

// Cells of noise from one particle of a ribbon to the next.
const ribbonGrain = 0.8;

// Where in the noise a particle's pattern is.
fn grainOf(particle: Particle) -> vec3f {
  let layer = particle.layer;
  let churned = looks[layer].churn * particle.age
    * select(vec3f(0.6, -0.6, 0.6), vec3f(0.0, -1.0, 0.1), looks[layer].pattern == flamePattern);
  if looks[layer].kind == ribbonKind {
    return churned + vec3f(0.0, ribbonGrain * looks[layer].noiseScale * f32(particle.number % 65536u), 0.0);
  }
  let seed = particle.seed;
  return churned + 8.0 * vec3f(draw(seed, grainChannel), draw(seed, grainChannel + 1u), draw(seed, grainChannel + 2u));
}

// A number in [0, 1) that stays with a particle, for a layer's own WGSL.
fn ownRandom(particle: Particle) -> f32 {
  return draw(particle.seed, grainChannel + 3u);
}
