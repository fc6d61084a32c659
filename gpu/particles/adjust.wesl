// Runs the function `particle` of each layer that has its own WGSL.
import package::particles::grain::ownRandom;
import package::particles::hooks::{OwnParticle, ownParticle};
import package::particles::look::looks;
import package::particles::sources::emitters;
import package::queries::effects::kernel::records::Particle;

var<storage, read_write> particlesOut: array<Particle>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x >= arrayLength(&particlesOut) { return; }
  var particle = particlesOut[invocation.x];
  if particle.lifetime <= 0.0 || looks[particle.layer].shader == 0u { return; }
  let origin = emitters[particle.emitter].origin;
  let own = ownParticle(
    looks[particle.layer].shader,
    OwnParticle(
      particle.position - origin,
      particle.velocity,
      particle.size,
      360.0 * particle.angle,
      particle.color,
      particle.opacity,
      particle.emission,
      particle.heat,
      particle.erosion,
      particle.frame,
      particle.age,
      particle.life,
      ownRandom(particle),
      looks[particle.layer].inputs,
    ),
  );
  particle.position = own.position + origin;
  particle.size = max(own.size, 0.0);
  particle.angle = own.angle / 360.0;
  particle.color = own.color;
  particle.opacity = own.opacity;
  particle.emission = own.emission;
  particle.heat = own.heat;
  particle.erosion = own.erosion;
  particle.frame = max(own.frame, 0.0);
  particlesOut[invocation.x] = particle;
}
