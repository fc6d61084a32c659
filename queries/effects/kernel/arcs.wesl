// An arc is the exact path under linear drag and a force that changes evenly: x″ = push + jerk t − drag x′.

struct Arc {
  start: vec3f,
  velocity: vec3f,
  push: vec3f,
  jerk: vec3f,
  drag: f32,
}

// The share of a velocity that is left after a time, and its first three integrals.
fn decayOver(drag: f32, time: f32) -> vec4f {
  let z = drag * time;
  let powers = vec4f(1.0, time, time * time, time * time * time);
  if abs(z) < 0.5 {
    // The formulas below would lose their digits here, so the last is a series and the others follow from it.
    let third = (1.0 - z / 4.0 * (1.0 - z / 5.0 * (1.0 - z / 6.0 * (1.0 - z / 7.0 * (1.0 - z / 8.0))))) / 6.0;
    let second = 0.5 - z * third;
    let first = 1.0 - z * second;
    return vec4f(1.0 - z * first, first, second, third) * powers;
  }
  let left = exp(-z);
  let once = (1.0 - left) / z;
  let twice = (1.0 - once) / z;
  return vec4f(left, once, twice, (0.5 - twice) / z) * powers;
}

fn positionOn(arc: Arc, time: f32) -> vec3f {
  let decay = decayOver(arc.drag, time);
  return arc.start + arc.velocity * decay.y + arc.push * decay.z + arc.jerk * decay.w;
}

fn velocityOn(arc: Arc, time: f32) -> vec3f {
  let decay = decayOver(arc.drag, time);
  return arc.velocity * decay.x + arc.push * decay.y + arc.jerk * decay.z;
}
