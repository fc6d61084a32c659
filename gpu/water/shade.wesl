// Lights the water's surface from either side, and draws the scene through it.
import package::bounce::lookup::tracedAt;
import package::common::maths::{ease, largestHalf, pi, square};
import package::common::view::{Ray, outsidePicture, pixelOf, pointAt, rayThrough, skyDepth, view};
import package::lighting::local::{bins, bitsAt, irradianceFrom, pointLights};
import package::reflections::screen::{sceneRadiance, traceScreen};
import package::shadows::cascades::sunInAir;
import package::sky::daylight::{ambient, clampSampler, daylight, fogClearness, fogColor, foggedSky};
import package::smoke::glimpse::smokeAlong;
import package::smoke::volume::sunThroughSmoke;
import package::stage::surface::depthAt;
import package::water::body::{spanIn, waterList, waters};
import package::water::medium::{fresnel, veiled, waterVeil};
import package::water::sight::{Sight, sightAt};
import package::water::through::stretchVeil;

// The sky without its sun, halved level by level.
var mirrorCube: texture_cube<f32>;
var radianceOut: texture_storage_2d<rgba16float, write>;
var sheenOut: texture_storage_2d<rgba16float, write>;

const up = vec3f(0.0, 1.0, 0.0);
// The square of the sun's angular radius.
const sunSpread = 2e-5;
// Stands in for a floor or wall that is off screen, where the surface mirrors it from below.
const unseenAlbedo = 0.3;

// Radiance for each unit of irradiance from `light`, without Fresnel's term. Slopes are normally distributed
// (Cox and Munk 1954), and masking is Kelemen and Szirmay-Kalos's (2001).
fn glitter(normal: vec3f, eye: vec3f, light: vec3f, spread: f32) -> f32 {
  let halfway = normalize(eye + light + normal * 1e-6);
  let cosine = max(dot(normal, halfway), 0.05);
  let across = cross(normal, halfway);
  let tilt = dot(across, across) / (cosine * cosine * spread);
  // A faint skirt keeps a glint from ending in a hard rim.
  let share = (0.9 * exp(-tilt) + 0.025 / square(1.0 + 0.25 * tilt)) / (pi * spread * square(cosine * cosine));
  return share * saturate(dot(normal, light)) / (4.0 * max(dot(normal, light) * dot(normal, eye) + 0.6 * sqrt(spread) * (dot(normal, light) + dot(normal, eye)), 1e-3));
}

// What a ray sees that leaves the surface into the air, or into the water.
fn seenAlong(sight: Sight, position: vec3f, direction: vec3f, inWater: bool) -> vec3f {
  let found = traceScreen(position, direction, waterList.reflectionSteps, waterList.reflectionDistance);
  let skyLight = ambient(up);
  let smoke = smokeAlong(position, direction, select(1e9, found.distance, found.trust > 0.5), skyLight);
  var seen: vec3f;
  if inWater {
    let body = sight.surfaceBody;
    let wall = spanIn(body, Ray(position, direction)).y;
    let lit = (skyLight + daylight.sunIrradiance * saturate(daylight.sunDirection.y) / pi) * exp(waters[body].extinction * min(direction.y, 0.0) * wall);
    let behind = mix(tracedAt(position, direction, unseenAlbedo * lit), found.radiance, found.trust);
    let open = veiled(waterVeil(body, 0.0, direction, wall, 1.0), vec4f(behind, 1.0));
    seen = mix(open, veiled(waterVeil(body, 0.0, direction, found.distance, 1.0), vec4f(behind, 1.0)), found.trust);
  } else {
    // The cube's lower half is land, which a blurred reflection must not reach.
    let blur = sqrt(sight.spread);
    let level = max(log2(blur * f32(textureDimensions(mirrorCube).x)), 0.0);
    let lifted = normalize(vec3f(direction.x, max(direction.y, 0.01 + 0.85 * blur), direction.z));
    let skyward = foggedSky(textureSampleLevel(mirrorCube, clampSampler, lifted, level).rgb, lifted);
    seen = mix(tracedAt(position, direction, skyward), found.radiance, found.trust);
  }
  return smoke.rgb + (1.0 - smoke.a) * seen;
}

// The pixel that shows what lies under the surface, moved by as much as the waves bend the ray from where level
// water would. One that is in front of the surface or above it is not taken.
fn refractedPixel(sight: Sight, pixel: vec2u, ray: Ray, bending: vec3f) -> vec2u {
  let solid = min(depthAt(pixel), sight.surface + 6.0);
  let surface = ray.origin + ray.direction * sight.surface;
  var reach = 0.8 * min((solid - sight.surface) * abs(ray.direction.y), 2.5);
  for (var attempt = 0; attempt < 2; attempt++) {
    let moved = clamp(pixelOf(ray.origin + ray.direction * solid + bending * reach), vec2f(0.5), view.size - 0.5);
    let other = depthAt(vec2u(moved));
    if other > sight.surface && pointAt(moved, min(other, 1e9)).y < surface.y { return vec2u(moved); }
    reach *= 0.3;
  }
  return pixel;
}

struct Lit {
  // What the surface adds, and the share that it lets through.
  sheen: vec4f,
  radiance: vec3f,
}

fn litSurface(sight: Sight, pixel: vec2u, ray: Ray) -> Lit {
  let body = sight.surfaceBody;
  let position = ray.origin + ray.direction * sight.surface;
  let heading = normalize(ray.direction);
  let ratio = select(waters[body].indexOfRefraction, 1.0 / waters[body].indexOfRefraction, sight.fromBelow);
  // Facets that face away are hidden, and of rough ones those that lean towards the eye are seen most.
  let own = select(sight.normal, -sight.normal, sight.fromBelow);
  let facing = -dot(own, heading);
  let leaning = max(sqrt(square(max(facing, 0.0)) + 0.35 * (sight.spread - square(waters[body].roughness))), 0.005);
  let normal = normalize(own - heading * (select(facing, leaning, facing < leaning) - facing));
  let cosine = saturate(-dot(normal, heading));
  var reflectance = fresnel(cosine, ratio) * sight.presence;
  let bent = refract(heading, normal, 1.0 / ratio);
  var mirrored = reflect(heading, normal);
  // A ray that is sent back across the surface meets the next wave, and is turned again.
  mirrored.y = abs(mirrored.y) * select(1.0, -1.0, sight.fromBelow);

  var seen = array<vec3f, 2>();
  for (var side = 0; side < select(1, 2, sight.fromBelow && reflectance < 1.0); side++) {
    seen[side] = seenAlong(sight, position, select(mirrored, bent, side == 1), sight.fromBelow && side == 0);
  }
  let sunlit = sunInAir(position + up * 0.03) * sunThroughSmoke(position, daylight.sunDirection);
  let sun = daylight.sunIrradiance * sunlit * ease(0.0, 0.02, daylight.sunDirection.y);
  var onFoam = ambient(sight.normal) + sun * saturate(0.8 * dot(sight.normal, daylight.sunDirection) + 0.12) / pi;
  var glints = vec3f(0.0);
  if sight.fromBelow {
    let spread = 0.3 * sight.spread + 4e-4;
    seen[1] += sun * exp(2.0 * (dot(bent, daylight.sunDirection) - 1.0) / spread) / (pi * spread);
    onFoam *= 0.45;
  } else {
    glints = sun * glitter(normal, -heading, daylight.sunDirection, sight.spread + sunSpread) * fresnel(0.5 * length(daylight.sunDirection - heading), ratio);
    for (var word = 0u; word < bins.lightWords; word++) {
      for (var bits = bitsAt(pixel, word); bits != 0u; bits &= bits - 1u) {
        let light = pointLights[word * 32u + firstTrailingBit(bits)];
        let offset = light.position - position;
        let toLight = normalize(offset + up * 1e-6);
        let irradiance = irradianceFrom(light, offset);
        glints += irradiance * glitter(normal, -heading, toLight, sight.spread + 0.25 * square(light.radius) / dot(offset, offset)) * fresnel(0.5 * length(toLight - heading), ratio);
        onFoam += irradiance * saturate(toLight.y + 0.1) / pi;
      }
    }
  }
  let sheen = mix(vec4f(seen[0] * reflectance + min(glints, vec3f(2000.0)) * sight.presence, 1.0 - reflectance), vec4f(waters[body].foamColor * onFoam, 0.0), sight.foam);
  if sight.fromBelow { return Lit(sheen, sheen.rgb + sheen.a * seen[1]); }

  let levelBent = refract(heading, up, 1.0 / ratio);
  let source = refractedPixel(sight, pixel, ray, bent - levelBent);
  let reached = min(depthAt(source), max(sight.beyond, sight.surface));
  let path = max(position.y - pointAt(vec2f(source) + 0.5, reached).y, 0.1 * (reached - sight.surface)) / max(-bent.y, 0.3);
  let smoke = smokeAlong(position, heading, (reached - sight.surface) * length(ray.direction), ambient(up));
  var under = waterVeil(body, 0.0, bent, path, sunlit);
  under.glow = mix(under.glow, veiled(waterVeil(body, 0.0, bent, min(path, 1.0), sunlit), vec4f(smoke.rgb / max(smoke.a, 1e-4), 1.0)), smoke.a);
  // Sunlight that passes through a crest comes out on its near side.
  let crest = saturate((position.y - waters[body].center.y) / max(waters[body].crest, 0.3) + 0.25) * saturate(2.5 * dot(sight.normal.xz, -heading.xz));
  under.glow += sun * crest * pow(saturate(dot(heading, daylight.sunDirection)), 3.0) * waters[body].scattering * 0.6 * exp(-1.5 * waters[body].extinction) * (1.0 - under.clearness);
  // The scene has had its share of the air's haze already.
  let clearness = fogClearness(sight.surface * length(ray.direction));
  let passed = sheen.a * under.clearness * (1.0 - smoke.a);
  let radiance = mix(fogColor(heading) * (1.0 - passed), sheen.rgb + sheen.a * under.glow, clearness) + passed * textureLoad(sceneRadiance, source, 0).rgb;
  return Lit(vec4f(sheen.rgb * clearness, sheen.a), radiance);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let sight = sightAt(pixel);
  let ray = rayThrough(vec2f(pixel) + 0.5);
  var lit = Lit(vec4f(0.0, 0.0, 0.0, 1.0), textureLoad(sceneRadiance, pixel, 0).rgb);
  if sight.surface < skyDepth { lit = litSurface(sight, pixel, ray); }
  let radiance = veiled(stretchVeil(sight, ray, skyDepth), vec4f(lit.radiance, 1.0));
  textureStore(radianceOut, pixel, vec4f(min(radiance, vec3f(largestHalf)), 1.0));
  textureStore(sheenOut, pixel, min(lit.sheen, vec4f(largestHalf)));
}
