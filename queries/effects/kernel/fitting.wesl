// Fits what a particle covers to the room that barriers leave it, so that none of it shows behind them.
import package::particles::sources::{emitters, layers};
import package::queries::effects::kernel::confinement::{meetsSolids, stoppedAt};
import package::queries::effects::kernel::maths::{heading, never, rotated};
import package::queries::effects::kernel::obstacles::{Probe, firstObstacle, nearestObstacle};
import package::queries::effects::kernel::records::{Particle, ballFitting, discFitting, noFitting, ringFitting};

// A sprite moves off a barrier by this share of their overlap, up to this many metres, and shrinks by the rest.
const yielding = 0.45;
const furthestYield = 0.9;
// A smaller radius, in metres, is hidden by any wall.
const smallestFitted = 0.03;

// A ball moves off barriers and shrinks, a disc only shrinks, and the ends of either are drawn in. Each sector of a
// ring stops by itself.
fn fitted(emitter: u32, layer: u32, given: Particle) -> Particle {
  let fitting = layers[layer].fitting;
  if fitting == noFitting || !meetsSolids(emitter, layer) { return given; }
  var particle = given;
  let isBall = fitting == ballFitting;
  let isRing = fitting == ringFitting;
  let breadth = 0.5 * max(given.proportions.x, max(given.proportions.y * f32(isBall), given.proportions.z));
  let axis = rotated(given.orientation, vec3f(0.0, 1.0, 0.0)) * f32(fitting == discFitting);
  var radius = breadth * given.size * f32(!isRing);
  // Three turns move it, the fourth finds its room, and the last two are for its ends.
  var turn = select(4u, select(3u, 0u, isBall), radius > smallestFitted);
  while turn < 6u {
    var end = select(particle.tail, particle.head, turn == 5u);
    if isRing {
      let spoke = heading(f32(given.part + turn - 4u) / f32(layers[layer].parts), 0.0);
      end = rotated(given.orientation, spoke * given.proportions * (0.5 * particle.size));
    }
    let span = length(end);
    turn += 1u;
    if turn > 4u && span == 0.0 { continue; }
    let point = particle.position;
    var motion = end * (1.0 + radius / max(span, 1e-9));
    if turn <= 4u {
      let near = nearestObstacle(emitter, point, Probe(radius, axis, -emitters[emitter].origin.y - point.y));
      let moved = min(yielding * (radius - near.distance), furthestYield) * f32(turn < 4u);
      if near.distance >= radius { turn = 4u; }
      radius = near.distance + moved;
      motion = near.normal * moved;
      if moved <= 0.0 { continue; }
    }
    let met = firstObstacle(emitter, point, motion, 0.0);
    if turn <= 4u { particle.position = stoppedAt(point, motion, met); }
    else if met.distance < never {
      let kept = saturate(met.distance * (1.0 + radius / span) - radius / max(-dot(end, met.normal), 1e-9));
      if isRing { particle.size *= kept; }
      else if turn == 5u { particle.tail = end * kept; }
      else { particle.head = end * kept; }
    }
  }
  if !isRing && radius < breadth * given.size { particle.size = radius / breadth; }
  return particle;
}
