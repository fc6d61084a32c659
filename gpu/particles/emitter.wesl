// What particles are computed from, and what each comes out as. None is stored from one frame to the next.
import package::core::maths::{approach, random4};

// A run of particles of one kind from one effect. Times and lengths are the effect's own: see `size` and `pace`.
struct Emitter {
  position: vec3f,
  age: f32,
  direction: vec3f,
  // Metres in its unit of length.
  size: f32,
  // How far the wind has blown since it started, in metres.
  drift: vec3f,
  // Seconds in its unit of time.
  pace: f32,
  color: vec3f,
  duration: f32,
  // What thrown things drag against, in metres a second.
  wind: vec3f,
  // The height of the ground under `position`, and its slope: for where there is no terrain.
  ground: f32,
  gravity: vec3f,
  // Counted from 1; 0 for none.
  terrain: u32,
  // A fire's seconds: burnt, left, that it takes to die, and since it was put out.
  clock: vec4f,
  kind: u32,
  slope: vec2f,
  // What falls below this height is lost in water.
  waterLevel: f32,
  seed: u32,
  first: u32,
  count: u32,
  firstKnot: u32,
  knotCount: u32,
}

const streakShape = 0u;
const puffShape = 1u;
const chunkShape = 2u;
const flameShape = 3u;
const sprayShape = 4u;

// A capsule from `tail` to `head`. One with no opacity is not drawn.
struct Particle {
  tail: vec3f,
  radius: f32,
  head: vec3f,
  shape: u32,
  albedo: vec3f,
  opacity: f32,
  emission: vec3f,
  // A flame's heat, how ragged a puff or a jet is, or the angle that a chunk has turned through.
  state: f32,
  // Where in the noise its detail is.
  grain: vec3f,
}

var<storage> emitters: array<Emitter>;

fn randomOf(emitter: Emitter, index: u32, draw: u32) -> vec4f {
  return random4(emitter.seed, index, emitter.kind * 8u + draw);
}

// For a steady stream, whose seed counts births: a particle keeps its numbers as its index grows.
fn randomOfBirth(emitter: Emitter, index: u32, draw: u32) -> vec4f {
  return random4(emitter.seed - index, 0u, emitter.kind * 8u + draw);
}

fn puff(center: vec3f, radius: f32, albedo: vec3f, opacity: f32, raggedness: f32, grain: vec3f) -> Particle {
  return Particle(center, radius, center, puffShape, albedo, opacity, vec3f(0.0), raggedness, grain);
}

fn streak(tail: vec3f, head: vec3f, radius: f32, emission: vec3f) -> Particle {
  return Particle(tail, radius, head, streakShape, vec3f(0.0), 1.0, emission, 0.0, vec3f(0.0));
}

fn flame(root: vec3f, tip: vec3f, radius: f32, heat: f32, opacity: f32, grain: vec3f) -> Particle {
  return Particle(root, radius, tip, flameShape, vec3f(0.0), opacity, vec3f(0.0), heat, grain);
}

// The wind's share of the way that something light has gone, which takes `lag` to fall in with it.
fn blown(emitter: Emitter, lag: f32) -> vec3f {
  let age = max(emitter.age, 1e-4);
  return emitter.drift * (1.0 - lag / age * approach(age, lag));
}
