// Rasterises balls, for which one is seen at each pixel and where on it, and for their shadows.
import package::common::maths::packDirection;
import package::stage::visibility::projection;
import package::stylized::ball::{balls, grainOf, isDissolved, puffAt, surfaceOf, swirled};

// The corners of a cut cube, three floats each.
var<storage> cubePoints: array<f32>;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) direction: vec3f,
  @location(1) swirl: vec3f,
  // Creases age faster than puffs, so the ball comes apart into round pieces.
  @location(2) grainElapsed: vec4f,
  @location(3) @interpolate(flat) ball: u32,
}

fn cornerOf(index: u32, number: u32) -> Corner {
  let ball = balls[number];
  let direction = normalize(vec3f(cubePoints[index * 3u], cubePoints[index * 3u + 1u], cubePoints[index * 3u + 2u]));
  let clip = projection.clipFromWorld * vec4f(ball.center + ball.size * surfaceOf(ball, direction), 1.0);
  return Corner(clip, direction, swirled(ball, direction), vec4f(grainOf(ball), ball.elapsed * (1.0 - 1.6 * (1.0 - ball.elapsed) * puffAt(ball, direction).x)), number);
}

@vertex
fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Corner {
  return cornerOf(index, number);
}

// What is nearer to the sun than the shadow map reaches is flattened onto its front.
@vertex
fn placeCaster(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Corner {
  var corner = cornerOf(index, number);
  corner.clip.z = min(corner.clip.z, corner.clip.w);
  return corner;
}

@fragment
fn mark(corner: Corner) -> @location(0) vec2u {
  if isDissolved(corner.swirl, corner.grainElapsed.xyz, corner.grainElapsed.w) { discard; }
  return vec2u(corner.ball + 1u, packDirection(corner.direction));
}

@fragment
fn shadow(corner: Corner) {
  if isDissolved(corner.swirl, corner.grainElapsed.xyz, corner.grainElapsed.w) { discard; }
}
