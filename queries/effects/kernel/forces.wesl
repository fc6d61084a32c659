// The forces on a particle over one step of its life, as an arc. Steps lie at fixed shares of that life, so a
// particle's past is the same at every age.
import package::particles::sources::{conditions, layers};
import package::queries::effects::kernel::arcs::{Arc, positionOn, velocityOn};
import package::queries::effects::kernel::groups::pushValuesOf;
import package::queries::effects::kernel::maths::{never, rotated, sineOf, unitOr};
import package::queries::effects::kernel::values::Traits;

// A particle at its birth.
struct Launch {
  traits: Traits,
  // Its layer's origin and axes.
  origin: vec3f,
  rotation: vec4f,
  scale: f32,
  position: vec3f,
  direction: vec3f,
  inherited: vec3f,
  wind: vec3f,
  lifetime: f32,
  // Where that origin was in the world, and when, for the eddies.
  anchor: vec4f,
  // The seconds since its birth, and the share of the wind that reaches it.
  ago: f32,
  exposure: f32,
}

// The velocity that its layer gives it, before any force has acted.
fn givenVelocity(launch: Launch, velocity: vec3f, speed: f32) -> vec3f {
  return (rotated(launch.rotation, velocity) + launch.direction * speed) * launch.scale;
}

// Three octaves of waves, each pushing at right angles to the way that it runs, so the sum has no divergence. The mean
// square of its length is about 1. `place` is in the sizes of the largest eddies.
fn eddiesAt(place: vec3f, time: f32) -> vec3f {
  var sum = vec3f(0.0);
  var axis = vec3f(0.48, 0.6, 0.64);
  var across = vec3f(0.8, 0.0, -0.6);
  var frequency = 0.5;
  var weight = 0.62;
  for (var wave = 0.0; wave < 9.0; wave += 1.0) {
    sum += across * weight * sineOf(frequency * dot(axis, place) + time * (0.9 - 0.23 * wave) + 0.618 * wave * wave);
    axis = rotated(vec4f(0.18, 0.74, -0.46, 0.456508), axis);
    across = rotated(vec4f(0.18, 0.74, -0.46, 0.456508), cross(axis, across));
    across = unitOr(across - axis * dot(across, axis), vec3f(0.0));
    frequency *= 1.21;
    weight *= 0.92;
  }
  return sum;
}

// All but drag.
fn accelerationAt(launch: Launch, position: vec3f, time: f32) -> vec3f {
  let layer = launch.traits.layer;
  let values = pushValuesOf(launch.traits, time / launch.lifetime);
  var sum = rotated(launch.rotation, values.acceleration);
  if layers[layer].attractorRadius > 0.0 {
    let offset = ((launch.origin - position) / launch.scale + rotated(launch.rotation, layers[layer].attractor))
      / layers[layer].attractorRadius;
    let weakening = pow(max(length(offset), 1.0), -1.0 - layers[layer].falloff);
    sum += offset * weakening * values.attraction;
  }
  if layers[layer].curlSize > 0.0 {
    let place = (launch.anchor.xyz + position - launch.origin) / (layers[layer].curlSize * launch.scale);
    let eddies = eddiesAt(place, (launch.anchor.w + time) * layers[layer].curlFrequency);
    sum += eddies * values.curl;
  }
  return sum * launch.scale + conditions.gravity * values.gravity;
}

// The arc from one age to another. `slope` is how fast its given velocity changes meanwhile.
fn arcBetween(launch: Launch, position: vec3f, velocity: vec3f, ages: vec2f, slope: vec3f, drag: f32) -> Arc {
  let layer = launch.traits.layer;
  let span = max(ages.y - ages.x, 1e-6);
  var arc = Arc(position, velocity, vec3f(0.0), vec3f(0.0), drag);
  // The force at the start says where the end will be, and so what the force is there.
  for (var end = 0u; end <= min(layers[layer].stepCount, 1u); end++) {
    let after = f32(end) * span;
    let push = accelerationAt(launch, positionOn(arc, after), ages.x + after) + slope + launch.wind * drag;
    if end == 0u { arc.push = push; } else { arc.jerk = (push - arc.push) / span; }
  }
  return arc;
}

struct Limited {
  arc: Arc,
  // The seconds after which it passes the limit, if it does so within the step.
  crossing: f32,
}

// Above its limit, a particle's excess speed decays. That is drag against air which moves with it, at the limit.
fn limited(launch: Launch, free: Arc, ages: vec2f, limit: f32) -> Limited {
  let layer = launch.traits.layer;
  let span = max(ages.y - ages.x, 1e-6);
  let speed = length(free.velocity);
  let freeEnd = velocityOn(free, span);
  if speed < 0.999 * limit {
    let gained = length(freeEnd) - speed;
    return Limited(free, select(never, span * (limit - speed) / max(gained, 1e-9), speed + gained > limit));
  }
  let damping = layers[layer].damping;
  let first = unitOr(free.velocity, unitOr(freeEnd, vec3f(0.0)));
  var arc = Arc(free.start, free.velocity, free.push + first * limit * damping, free.jerk, free.drag + damping);
  let endSpeed = dot(velocityOn(arc, span), first);
  // What is falling back through its limit must not be held up at it.
  if endSpeed < limit && length(freeEnd) < limit { return Limited(free, never); }
  let gained = freeEnd - free.velocity;
  let last = unitOr(first * 0.5 * (speed + endSpeed) + gained - first * dot(gained, first), first);
  arc.jerk += (last - first) * limit * damping / span;
  return Limited(arc, never);
}
