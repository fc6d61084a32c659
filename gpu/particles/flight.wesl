// Things thrown: flight under gravity with linear drag against the wind, in closed form, and where it ends.
import package::core::maths::{approach, square};
import package::ground::terrains::heightOver;
import package::particles::emitter::Emitter;

// In the emitter's units. `drag` is the time in which it loses all but 1/e of its speed through the air.
struct Throw {
  start: vec3f,
  velocity: vec3f,
  drag: f32,
}

fn flown(emitter: Emitter, thrown: Throw, time: f32) -> vec3f {
  let coasting = thrown.drag * approach(time, thrown.drag);
  let terminal = emitter.gravity * thrown.drag * emitter.size + emitter.wind * emitter.pace;
  return emitter.position + (thrown.start + thrown.velocity * coasting) * emitter.size + terminal * (time - coasting);
}

// Metres above the ground.
fn clearance(emitter: Emitter, position: vec3f) -> f32 {
  if emitter.terrain != 0u { return heightOver(emitter.terrain - 1u, position); }
  return position.y - emitter.ground - dot(emitter.slope, position.xz - emitter.position.xz);
}

const searchSteps = 20.0;
const halvings = 12.0;

// Seconds that it has flown for: its age, unless it has come down to `height` metres above the ground before that.
// Where the search looks does not depend on the age, so it lands at the same place in every frame.
fn timeAloft(emitter: Emitter, thrown: Throw, height: f32) -> f32 {
  var span = vec2f(0.0, -1.0);
  var aloft = false;
  var step = 0.0;
  // It steps on until it has an end that is under the ground, and then halves the span.
  while step < searchSteps + halvings && span.x < emitter.age {
    step += 1.0;
    let time = select(emitter.duration * square(step / searchSteps), 0.5 * (span.x + span.y), span.y >= 0.0);
    if clearance(emitter, flown(emitter, thrown, time)) > height {
      span.x = time;
      aloft = true;
    } else if aloft {
      span.y = time;
      step = max(step, searchSteps);
    } else if step > 3.0 {
      // What starts in the ground has the first few steps to get out, or else it never left.
      break;
    }
  }
  return min(span.x, emitter.age);
}
