// A stylised explosion, after the one in the game Adrift Arena: a sphere that value noise pushes out of shape, more
// at the top, and that is cut away where swirled fractal noise is thinner than its age.
import package::noise::noise::{billow, valueNoise};

struct Ball {
  axes: mat3x3f,
  center: vec3f,
  size: f32,
  glow: vec3f,
  elapsed: f32,
  rimGlow: vec3f,
  id: u32,
  albedo: vec3f,
  // How deep its puffs are, in radii.
  puffiness: f32,
  creaseGlow: vec3f,
}

var<storage> balls: array<Ball>;

// A direction is too short a step to take two balls to unrelated parts of the noise.
fn grainOf(ball: Ball) -> vec3f {
  return ball.axes[0] * 23.0;
}

// From 0 in a valley to 1 on a peak.
fn peakAt(ball: Ball, direction: vec3f) -> f32 {
  return valueNoise(grainOf(ball) + 2.0 * direction);
}

// Round puffs that meet in creases, from about −0.5 to 0.35, and the gradient of that. They roll slowly upward.
fn puffAt(ball: Ball, direction: vec3f) -> vec4f {
  return billow(grainOf(ball) + 1.75 * direction - vec3f(0.0, 0.7 * ball.elapsed, 0.0)) - vec4f(0.65, 0.0, 0.0, 0.0);
}

// In radii from the centre.
fn surfaceOf(ball: Ball, direction: vec3f) -> vec3f {
  let height = 1.0 + direction.y;
  let lumps = ball.puffiness * puffAt(ball, direction).x;
  return direction * (1.0 + lumps + 0.25 * ball.elapsed * height * height * height * peakAt(ball, direction));
}

// Three vortices in turn, each twisting more away from its axis and as time goes on.
fn swirled(ball: Ball, direction: vec3f) -> vec3f {
  var place = direction;
  var axes = ball.axes;
  for (var number = 0; number < 3; number++) {
    let along = axes[number] * dot(place, axes[number]);
    let angle = smoothstep(0.2, 1.0, distance(place, along)) * (0.35 + 1.1 * ball.elapsed);
    place = along + (place - along) * cos(angle) + cross(axes[number], place) * sin(angle);
  }
  return place;
}

fn isDissolved(swirl: vec3f, grain: vec3f, elapsed: f32) -> bool {
  // The thinnest smoke lasts this long, and the thickest until the end.
  let least = 0.15;
  if elapsed <= least { return false; }
  return least + (1.0 - least) / 3.0 * (valueNoise(2.0 * swirl + grain) + valueNoise(4.0 * swirl + grain) + valueNoise(6.0 * swirl + grain)) < elapsed;
}
