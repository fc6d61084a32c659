// Shades the balls that are seen, and merges them into the opaque picture and depth.
import package::bounce::lookup::ambientInAir;
import package::core::depth::depthAt;
import package::core::maths::{directionAt, ease, frameAround, largestHalf, pi, unpackDirection};
import package::core::radiance::sceneRadiance;
import package::core::view::{metresFrom, outsidePicture, rayThrough};
import package::shadows::cascades::sunInAir;
import package::sky::daylight::{daylight, fogged};
import package::stylized::ball::{Skin, balls, skinAt};

var ballSeen: texture_2d<u32>;
var ballDepth: texture_depth_2d;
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
    let axes = frameAround(direction) * 0.03;
    // Three points round it give its normal.
    var places = mat3x3f();
    var skin = Skin();
    for (var turn = 2.0; turn >= 0.0; turn -= 1.0) {
      skin = skinAt(ball, normalize(direction + axes * directionAt(turn / 3.0, 0.0)));
      places = mat3x3f(skin.place, places[0], places[1]);
    }
    var outward = normalize(cross(places[1] - places[0], places[2] - places[0]));
    outward *= sign(dot(outward, direction));
    // Through a hole one sees the far wall from within, where less light gets.
    let within = ease(0.05, 0.3, dot(outward, heading));
    let normal = select(outward, -outward, within > 0.5);
    let position = ray.origin + ray.direction * own;
    // The shadow is looked up clear of the ball's own facets.
    let shadow = sunInAir(position + (normal * 0.1 + daylight.sunDirection * 0.3) * ball.size);
    // A lit and a shaded tone, with a little rounding in each.
    let facing = dot(normal, daylight.sunDirection);
    let sun = daylight.sunIrradiance / pi * (0.55 * ease(-0.05, 0.2, facing) + 0.45 * ease(-0.6, 1.0, facing))
      * mix(0.2, 1.0, shadow);
    let relief = mix(1.0, mix(0.6, 1.35, skin.peak), ease(0.0, 0.25, ball.elapsed))
      * mix(0.55, 1.1, ease(-0.3, 0.1, skin.puff));
    // Crests and the rim are further on in the gradient than the middle, and creases keep their fire longest.
    let sheltered = 0.45 * abs(dot(outward, heading)) - 1.3 * skin.puff - 0.12 * direction.y;
    let glow = mix(
      mix(mix(ball.rimGlow, ball.glow, ease(0.1, 0.15, sheltered)), ball.creaseGlow, ease(0.38, 0.43, sheltered)),
      ball.coreGlow,
      ease(0.58, 0.63, sheltered),
    );
    let lit = ball.albedo * (
      sun + ambientInAir(position, normal) * (1.2 + 2.0 * ease(0.36, 0.26, -dot(normal, heading)))
    ) * relief * (1.0 - 0.3 * within) + glow;
    radiance = fogged(lit, heading, own * length(ray.direction));
    depth = own;
    id = ball.id;
  }
  textureStore(radianceOut, pixel, vec4f(min(radiance, vec3f(largestHalf)), 1.0));
  textureStore(depthOut, pixel, vec4f(depth));
  textureStore(idOut, pixel, vec4u(id));
}
