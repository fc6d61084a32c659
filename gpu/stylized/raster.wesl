// Rasterises balls, for which one is seen at each pixel and where on it, and for their shadows.
import package::core::maths::packDirection;
import package::core::projection::projection;
import package::queries::effects::kernel::confinement::stoppedAt;
import package::queries::effects::kernel::obstacles::firstInTree;
import package::stylized::ball::{balls, grainOf, skinAt, thinnest, timeLeft};

// The corners of a cut cube, three floats each.
var<storage> cubePoints: array<f32>;
// Which ball each instance is.
var<storage> drawn: array<u32>;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) direction: vec3f,
  @location(1) swirl: vec3f,
  @location(2) grainElapsed: vec4f,
  @location(3) @interpolate(flat) ball: u32,
}

fn cornerOf(index: u32, instance: u32) -> Corner {
  let number = drawn[instance];
  let ball = balls[number];
  let direction = normalize(vec3f(cubePoints[index * 3u], cubePoints[index * 3u + 1u], cubePoints[index * 3u + 2u]));
  let skin = skinAt(ball, direction);
  // It is pressed flat against the barriers that it meets.
  var arm = ball.size * skin.place;
  // Nor does it go under a wall, by way of the ground.
  if ball.obstacleTree.y > 0u { arm.y = max(arm.y, ball.landLevel + 0.005); }
  let met = firstInTree(ball.obstacleTree, ball.obstacleClock, ball.ownSolid, ball.amongObstacles, arm);
  let clip = projection.clipFromWorld * vec4f(stoppedAt(ball.center, arm, met), 1.0);
  return Corner(clip, direction, skin.swirl, vec4f(grainOf(ball), skin.elapsed), number);
}

@vertex
fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
  return cornerOf(index, instance);
}

// What is nearer to the sun than the shadow map reaches is flattened onto its front.
@vertex
fn placeCaster(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
  var corner = cornerOf(index, instance);
  corner.clip.z = min(corner.clip.z, corner.clip.w);
  return corner;
}

fn isDissolved(corner: Corner) -> bool {
  return corner.grainElapsed.w > thinnest
    && timeLeft(corner.swirl, corner.grainElapsed.xyz, corner.grainElapsed.w) < 0.0;
}

@fragment
fn identify(corner: Corner) -> @location(0) vec2u {
  if isDissolved(corner) { discard; }
  return vec2u(corner.ball + 1u, packDirection(corner.direction));
}

@fragment
fn shadow(corner: Corner) {
  if isDissolved(corner) { discard; }
}
