// Shades the balls that are seen, and merges them into the host's opaque picture and depth.
import package::bounce::lookup::ambientInAir;
import package::common::maths::{ease, frameAround, largestHalf, pi, unpackDirection};
import package::common::view::{metresFrom, outsidePicture, rayThrough};
import package::shadows::cascades::sunOnSurface;
import package::sky::daylight::{daylight, fogged};
import package::stage::surface::depthAt;
import package::stylized::ball::{balls, peakAt, puffAt, surfaceOf};

var ballSeen: texture_2d<u32>;
var ballDepth: texture_depth_2d;
var sceneRadiance: texture_2d<f32>;
var radianceOut: texture_storage_2d<rgba16float, write>;
// The depth of whichever is nearer, and the ball's entity, or 0.
var depthOut: texture_storage_2d<r32float, write>;
var idOut: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let seen = textureLoad(ballSeen, pixel, 0).xy;
  var radiance = textureLoad(sceneRadiance, pixel, 0).rgb;
  var depth = depthAt(pixel);
  var id = 0u;
  let own = metresFrom(textureLoad(ballDepth, pixel, 0));
  if seen.x != 0u && own < depth {
    let ball = balls[seen.x - 1u];
    let direction = unpackDirection(seen.y);
    let ray = rayThrough(vec2f(pixel) + 0.5);
    let heading = normalize(ray.direction);
    let axes = frameAround(direction) * 0.035;
    let across = surfaceOf(ball, normalize(direction + axes[0])) - surfaceOf(ball, normalize(direction - axes[0]));
    let down = surfaceOf(ball, normalize(direction + axes[2])) - surfaceOf(ball, normalize(direction - axes[2]));
    var outward = normalize(cross(down, across));
    outward *= sign(dot(outward, direction));
    // Through a hole one sees the far wall from within, where less light gets.
    let within = ease(0.05, 0.3, dot(outward, heading));
    let normal = select(outward, -outward, within > 0.5);
    let position = ray.origin + ray.direction * own;
    // The shadow is looked up clear of the ball's own facets.
    let shadow = sunOnSurface(position + (normal * 0.06 + daylight.sunDirection * 0.25) * ball.size, daylight.sunDirection);
    let sun = daylight.sunIrradiance / pi * ease(-0.45, 1.1, dot(normal, daylight.sunDirection)) * mix(0.15, 1.0, shadow);
    let puff = puffAt(ball, direction).x;
    let relief = mix(1.0, mix(0.6, 1.35, peakAt(ball, direction)), ease(0.0, 0.25, ball.elapsed)) * mix(0.35, 1.1, ease(-0.35, 0.25, puff));
    // Crests and the rim are further on in the gradient than the middle, and creases keep their fire longest.
    let sheltered = 0.45 * abs(dot(outward, heading)) - 1.3 * puff + 0.3 * (0.5 - peakAt(ball, direction)) - 0.12 * direction.y;
    let glow = mix(mix(ball.rimGlow, ball.glow, ease(0.08, 0.2, sheltered)), ball.creaseGlow, ease(0.42, 0.56, sheltered));
    let lit = ball.albedo * (sun + 1.3 * ambientInAir(position, normal)) * relief * (1.0 - 0.3 * within) + glow;
    radiance = fogged(lit, heading, own * length(ray.direction));
    depth = own;
    id = ball.id;
  }
  textureStore(radianceOut, pixel, vec4f(min(radiance, vec3f(largestHalf)), 1.0));
  textureStore(depthOut, pixel, vec4f(depth));
  textureStore(idOut, pixel, vec4u(id));
}
