// Fits the sorted particles to the barriers round them.
import package::particles::sources::emitters;
import package::queries::effects::kernel::fitting::fitted;
import package::queries::effects::kernel::records::Particle;

var<storage, read_write> particlesOut: array<Particle>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let slot = invocation.x;
  if slot >= arrayLength(&particlesOut) || particlesOut[slot].lifetime <= 0.0 { return; }
  let emitter = particlesOut[slot].emitter;
  var particle = particlesOut[slot];
  particle.position -= emitters[emitter].origin;
  particle = fitted(emitter, particle.layer, particle);
  if emitters[emitter].obstacleEntries == 0u { return; }
  particlesOut[slot].position = particle.position + emitters[emitter].origin;
  particlesOut[slot].size = particle.size;
  particlesOut[slot].tail = particle.tail;
  particlesOut[slot].head = particle.head;
}
