// What the surface mirrors: solids in the picture, then those off screen, distant scenery and the sky, through any
// smoke and particles.
import package::core::maths::pi;
import package::core::samplers::clampSampler;
import package::core::view::Ray;
import package::effects::mirrored::particlesAlong;
import package::reflections::screen::{distantAlong, filledShare, traceScreen};
import package::sky::daylight::{ambient, daylight, foggedSky};
import package::smoke::glimpse::smokeAlong;
import package::water::body::{spanIn, waterList, waters};
import package::water::hit::WaterHit;
import package::water::medium::{behindFog, waterFog};
import package::water::solid_heights::solidHeights;

// The sky without its sun, halved level by level.
var mirrorCube: texture_cube<f32>;

// Stands in for a floor or wall that is off screen, where the surface mirrors it from below.
const unseenAlbedo = 0.3;

// What a ray sees that leaves the surface into the air, or into the water. `traced` holds the radiance that
// offscreen.wesl found, and its weight.
fn seenAlong(hit: WaterHit, position: vec3f, direction: vec3f, inWater: bool, traced: vec4f) -> vec3f {
  let body = hit.surfaceBody;
  let heights = solidHeights();
  let clear = (select(heights.x, heights.y, direction.y > 0.0) - position.y)
    / select(direction.y, -1e-9, direction.y == 0.0);
  var found = traceScreen(position, direction, waterList.reflectionSteps, waterList.reflectionDistance, clear);
  if found.trust > 0.0 && !inWater {
    found.trust *= filledShare(position + direction * found.distance, sqrt(hit.spread) * found.distance);
  }
  let skyLight = ambient(vec3f(0.0, 1.0, 0.0));
  var wall = 0.0;
  var seen: vec3f;
  if inWater {
    wall = spanIn(body, Ray(position, direction)).y;
    seen = unseenAlbedo * (skyLight + daylight.sunIrradiance * saturate(daylight.sunDirection.y) / pi)
      * exp(waters[body].extinction * min(direction.y, 0.0) * wall);
  } else {
    // The cube's lower half is land, which a blurred reflection must not reach.
    let blur = sqrt(hit.spread);
    let level = max(log2(blur * f32(textureDimensions(mirrorCube).x)), 0.0);
    let lifted = normalize(vec3f(direction.x, max(direction.y, 0.01 + 0.85 * blur), direction.z));
    seen = foggedSky(textureSampleLevel(mirrorCube, clampSampler, lifted, level).rgb, lifted);
    if waterList.reflectionSteps > 0u && found.trust < 1.0 {
      let distant = distantAlong(position, lifted, waterList.reflectionDistance);
      seen = mix(seen, distant.radiance, distant.trust);
    }
  }
  seen = mix(mix(seen, traced.rgb, traced.a), found.radiance, found.trust);
  // One over the distance is what is blended, since the wall may be endlessly far.
  if inWater {
    seen = behindFog(
      waterFog(
        body,
        0.0,
        direction,
        1.0 / mix(1.0 / max(wall, 1e-4), 1.0 / max(found.distance, 1e-4), found.trust),
        1.0,
      ),
      vec4f(seen, 1.0),
    );
  }
  let reach = select(1e9, found.distance, found.trust > 0.5);
  let smoke = smokeAlong(position, direction, reach, skyLight);
  var particles = vec4f(0.0);
  if !inWater && !hit.fromBelow { particles = particlesAlong(position, direction, reach); }
  return particles.rgb + (1.0 - particles.a) * (smoke.rgb + (1.0 - smoke.a) * seen);
}
