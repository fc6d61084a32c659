// A stylised explosion, after the one in the game Adrift Arena: a sphere that value noise pushes out of shape, more
// at the top, and that is cut away where swirled fractal noise is thinner than its age.
import package::noise::noise::{billow, billowMean, valueNoise};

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
  // Puffs along a radius.
  puffs: f32,
  coreGlow: vec3f,
  // The radians by which each vortex has turned its smoke.
  swirl: f32,
  // As in the `Emitter` of particles.
  amongObstacles: vec3f,
  obstacleClock: f32,
  obstacleTree: vec2u,
  ownSolid: f32,
  landLevel: f32,
}

var<storage> balls: array<Ball>;

// A direction is too short a step to take two balls to unrelated parts of the noise.
fn grainOf(ball: Ball) -> vec3f {
  return ball.axes[0] * 23.0;
}

// The noise that pushes the smoke out of shape: from 0 in a valley to 1 on a peak.
fn peakAt(ball: Ball, direction: vec3f) -> f32 {
  return valueNoise(grainOf(ball) + 2.0 * direction);
}

// Round puffs that meet in creases, with smaller ones on a ball that has many; from about −0.5 to 0.35. They roll
// slowly upward.
fn puffAt(ball: Ball, direction: vec3f) -> f32 {
  if ball.puffiness == 0.0 { return 0.0; }
  let cell = grainOf(ball) + ball.puffs * direction - vec3f(0.0, 0.7 * ball.elapsed, 0.0);
  return billow(cell).x - billowMean + 0.4 * (ball.puffs - 1.25) * (billow(2.3 * cell).x - billowMean);
}

// Three vortices in turn, each twisting more away from its axis and as time goes on.
fn swirled(ball: Ball, direction: vec3f) -> vec3f {
  var place = direction;
  var axes = ball.axes;
  for (var number = 0; number < 3; number++) {
    let along = axes[number] * dot(place, axes[number]);
    let angle = smoothstep(0.2, 1.0, distance(place, along)) * ball.swirl;
    place = along + (place - along) * cos(angle) + cross(axes[number], place) * sin(angle);
  }
  return place;
}

// The thinnest smoke lasts this share of the time, and the thickest until the end.
const thinnest = 0.15;

// The share of the time that the smoke has left at a point of the swirl.
fn timeLeft(swirl: vec3f, grain: vec3f, elapsed: f32) -> f32 {
  return thinnest + (1.0 - thinnest) * (
    0.5 * valueNoise(2.0 * swirl + grain)
      + 0.3 * valueNoise(4.0 * swirl + grain)
      + 0.2 * valueNoise(6.0 * swirl + grain)
  ) - elapsed;
}

struct Skin {
  // In radii from the centre.
  place: vec3f,
  puff: f32,
  peak: f32,
  swirl: vec3f,
  // Creases age faster than puffs, so the ball comes apart into round pieces.
  elapsed: f32,
}

fn skinAt(ball: Ball, direction: vec3f) -> Skin {
  var skin = Skin(direction, puffAt(ball, direction), 0.5, direction, 0.0);
  var radius = 1.0 + ball.puffiness * skin.puff;
  if ball.elapsed > 0.0 {
    let height = 1.0 + direction.y;
    skin.peak = peakAt(ball, direction);
    skin.swirl = swirled(ball, direction);
    skin.elapsed = ball.elapsed * (1.0 - 2.4 * (1.0 - ball.elapsed) * skin.puff);
    // It curls inward towards the edges of its holes, so that the pieces look solid.
    let curl = saturate(0.9 - 2.2 * timeLeft(skin.swirl, grainOf(ball), skin.elapsed));
    radius += 0.25 * ball.elapsed * height * height * height * skin.peak
      - 0.25 * curl * curl * saturate(5.0 * ball.elapsed);
  }
  skin.place *= radius;
  return skin;
}
