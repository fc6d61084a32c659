// What moves a particle beside its flight. Each is a formula of its age, and none is felt by forces or collisions.
import package::particles::sources::{conditions, emitters, layers};
import package::queries::effects::kernel::arcs::{decayOver, positionOn, velocityOn};
import package::queries::effects::kernel::flight::Flight;
import package::queries::effects::kernel::forces::Launch;
import package::queries::effects::kernel::groups::offsetValuesOf;
import package::queries::effects::kernel::maths::{rotated, scrambled, turnAbout, wobble};
import package::queries::effects::kernel::past::driftSince;
import package::queries::effects::kernel::values::{meanOf, noiseChannel};

// The seconds over which the velocity of these is measured.
const instant = 0.001953125;

struct Motion {
  position: vec3f,
  velocity: vec3f,
  // Where it was a while ago, from where it is.
  tail: vec3f,
}

// `ago` is the seconds since its birth. `firstOffset` is where its `position` and `distance` put it then.
fn motionAt(
  emitter: u32, launch: Launch, flight: Flight, firstOffset: vec3f, orbit: f32, ago: f32, age: f32, stretch: f32
) -> Motion {
  let traits = launch.traits;
  let layer = traits.layer;
  let now = min(age, flight.landed);
  // An arc may be followed back past its start, but only for as long as drag does not make that run away.
  let earliest = max(flight.bounced, flight.since - 1.0 / max(flight.arc.drag, 1e-6));
  let then = clamp(age - stretch, min(earliest, now), now);
  let onArc = now - flight.since;
  var motion = Motion(positionOn(flight.arc, onArc), velocityOn(flight.arc, onArc), vec3f(0.0));
  if then < now { motion.tail = positionOn(flight.arc, then - flight.since) - motion.position; }

  if layers[layer].isDisplaced != 0u {
    let flown = motion;
    // It is placed now, an instant later, and at its tail.
    for (var moment = 0u; moment < select(2u, 3u, then < now); moment++) {
      let time = select(now + f32(moment) * instant, then, moment == 2u);
      let life = time / launch.lifetime;
      let values = offsetValuesOf(traits, life);
      var place = flown.position + select(flown.velocity * (time - now), flown.tail, moment == 2u) - launch.origin
        + (rotated(launch.rotation, values.position) + launch.direction * values.distance - firstOffset) * launch.scale;
      let turns = orbit * meanOf(layer, layers[layer].orbitCurve, life) * time;
      if turns != 0.0 { place = rotated(turnAbout(rotated(launch.rotation, layers[layer].orbitAxis), turns), place); }
      let amount = values.noise * launch.scale;
      if amount != 0.0 {
        let x = time * layers[layer].noiseFrequency;
        var noise = vec3f(0.0);
        for (var axis = 1u; axis < 4u; axis++) {
          noise = vec3f(noise.yz, wobble(scrambled(traits.seed, noiseChannel + axis), x));
        }
        // What will land wanders only sideways, so that it lands on the ground and not under it.
        place += noise * amount * vec3f(1.0, f32(layers[layer].collides == 0u), 1.0);
      }
      place += launch.origin;
      if moment == 0u { motion.position = place; }
      else if moment == 1u { motion.velocity = (place - motion.position) / instant; }
      else { motion.tail = place - motion.position; }
    }
  }
  if age >= flight.landed { motion.velocity = vec3f(0.0); }

  // It has flown in the wind of its birth. If that has changed, what cannot land is carried by the difference too.
  let isGusty = emitters[emitter].hasOwnWind != 0u || conditions.gustCount > 0u;
  if isGusty && layers[layer].collides == 0u && flight.arc.drag > 0.0 && age > 0.0 {
    let blown = (driftSince(emitter, ago) - driftSince(emitter, ago - age)) * layers[layer].wind * launch.exposure
      - launch.wind * age;
    motion.position += blown * (1.0 - decayOver(flight.arc.drag, age).y / age);
  }
  return motion;
}
