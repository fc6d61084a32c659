// Things thrown: flight under gravity with linear drag against the wind, in closed form, and where it ends.
import package::common::maths::approach;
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

// When it first comes down to `height` metres above the ground, or `latest` if it has not by then. The search does
// not depend on the age, so the answer is the same in every frame.
fn landingTime(emitter: Emitter, thrown: Throw, height: f32, latest: f32) -> f32 {
  let steps = 20;
  var span = vec2f(0.0);
  var aloft = false;
  for (var step = 1; step <= steps; step++) {
    let share = f32(step) / f32(steps);
    span = vec2f(span.y, latest * share * share);
    let isAbove = clearance(emitter, flown(emitter, thrown, span.y)) > height;
    if aloft && !isAbove { break; }
    // What starts in the ground has the first few steps to get out, or else it never left.
    if step > 3 && !isAbove { return 0.0; }
    aloft = isAbove;
    if step == steps { return latest; }
  }
  for (var halving = 0; halving < 12; halving++) {
    let middle = 0.5 * (span.x + span.y);
    span = select(vec2f(span.x, middle), vec2f(middle, span.y), clearance(emitter, flown(emitter, thrown, middle)) > height);
  }
  return span.x;
}
