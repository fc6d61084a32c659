// Lights the water's surface from either side, and draws the scene through it.
import package::core::depth::depthAt;
import package::core::maths::{discPoint, ease, largestHalf, packHalves, pi, square, unpackHalves};
import package::core::radiance::sceneRadiance;
import package::core::view::{Ray, pixelSize, pointAt, rayThrough, skyDepth, view};
import package::lights::local::{bins, bitsAt, pointLights};
import package::lights::shadow::irradianceAt;
import package::shadows::cascades::sunInAir;
import package::sky::daylight::{ambient, daylight, fogClearness, fogColor};
import package::smoke::glimpse::smokeAlong;
import package::smoke::shadow::sunPastSmoke;
import package::water::band::{band, outsideBand};
import package::water::body::{spanIn, waters};
import package::water::current::flows;
import package::water::facet::facetOf;
import package::water::hit::{WaterHit, hasStretch, waterHitAt};
import package::water::medium::{WaterFog, behindFog, bubbleFog, fresnel, waterFog};
import package::water::mirror::seenAlong;
import package::water::mist::sprayOver;
import package::water::refraction::refractedPixel;
import package::water::shafts::shaftsAlong;
import package::water::through::{Spray, packSpray, stretchFog, waterSheen};

struct Extras {
  hasMist: u32,
  hasOffscreen: u32,
  // Bodies before this one are in a layer that has been shaded already.
  firstBody: u32,
}

var<uniform> extras: Extras;
// What offscreen.wesl has found.
var offscreen: texture_2d<f32>;
var radianceOut: texture_storage_2d<rgba16float, write>;
var sheenOut: texture_storage_2d<rgba32uint, write>;

const up = vec3f(0.0, 1.0, 0.0);
// The square of the sun's angular radius.
const sunSpread = 2e-5;

// Radiance for each unit of irradiance from `light`, without Fresnel's term. Slopes are normally distributed
// (Cox and Munk 1954), and masking is Kelemen and Szirmay-Kalos's (2001).
fn glitter(normal: vec3f, eye: vec3f, light: vec3f, spread: f32) -> f32 {
  let halfway = normalize(eye + light + normal * 1e-6);
  let cosine = max(dot(normal, halfway), 0.05);
  let across = cross(normal, halfway);
  let tilt = dot(across, across) / (cosine * cosine * spread);
  // A faint skirt keeps a glint from ending in a hard rim.
  let share = (0.9 * exp(-tilt) + 0.025 / square(1.0 + 0.25 * tilt)) / (pi * spread * square(cosine * cosine));
  return share * saturate(dot(normal, light)) / (
    4.0 * max(
      dot(normal, light) * dot(normal, eye) + 0.6 * sqrt(spread) * (dot(normal, light) + dot(normal, eye)),
      1e-3,
    )
  );
}

// Light spreads in froth, and its lumps stand up, so a shadow's edge on it is soft and ragged.
fn sunOnWater(hit: WaterHit, position: vec3f) -> f32 {
  let lump = position + up * 0.03 + hit.normal * 0.3 * hit.bubbles * hit.foam;
  let taps = select(1u, 5u, hit.bubbles > 0.0);
  var lit = 0.0;
  for (var tap = 0u; tap < taps; tap++) {
    let aside = discPoint(tap, 5u) * 0.45 * hit.bubbles;
    lit += sunInAir(lump + vec3f(aside.x, 0.0, aside.y));
  }
  return lit / f32(taps);
}

struct Lit {
  // What the surface adds, and the share that it lets through.
  sheen: vec4f,
  radiance: vec3f,
}

fn litSurface(hit: WaterHit, pixel: vec2u, ray: Ray) -> Lit {
  let body = hit.surfaceBody;
  let position = ray.origin + ray.direction * hit.surface;
  let heading = normalize(ray.direction);
  let facet = facetOf(hit, heading);
  var traced = vec4f(0.0);
  if extras.hasOffscreen != 0u { traced = textureLoad(offscreen, pixel, 0); }

  // What is mirrored, and from below what is seen through it too. The driver cannot count this loop's turns, so it
  // compiles its body once.
  var seen = mat2x3f();
  for (var turns = 1.0 + f32(hit.fromBelow && facet.reflectance < 1.0); turns > 0.5; turns -= 1.0) {
    let isThrough = turns > 1.5;
    seen = mat2x3f(
      seenAlong(
        hit,
        position,
        select(facet.mirrored, facet.bent, isThrough),
        hit.fromBelow && !isThrough,
        vec4f(traced.rgb, f32(traced.a == turns)),
      ),
      seen[0],
    );
  }
  let sunlit = sunOnWater(hit, position) * sunPastSmoke(position, daylight.sunDirection);
  let sun = daylight.sunIrradiance * sunlit * ease(0.0, 0.02, daylight.sunDirection.y);
  let forward = square(saturate(0.7 * dot(heading, daylight.sunDirection) + 0.3));
  // Foam stands proud of the water, and passes on light from behind.
  var onFoam = ambient(hit.normal)
    + sun * saturate(max(0.8 * dot(hit.normal, daylight.sunDirection) + 0.12, 0.4 * forward * hit.foam)) / pi;
  var glints = vec3f(0.0);
  if hit.fromBelow {
    let spread = 0.3 * hit.spread + 4e-4;
    seen[1] += sun * exp(2.0 * (dot(facet.bent, daylight.sunDirection) - 1.0) / spread) / (pi * spread);
    onFoam *= 0.45;
  } else {
    glints = sun * glitter(facet.normal, -heading, daylight.sunDirection, hit.spread + sunSpread)
      * fresnel(0.5 * length(daylight.sunDirection - heading), facet.ratio);
    for (var word = 0u; word < bins.lightWords; word++) {
      for (var bits = bitsAt(pixel, word); bits != 0u; bits &= bits - 1u) {
        let light = pointLights[word * 32u + firstTrailingBit(bits)];
        let offset = light.position - position;
        let toLight = normalize(offset + up * 1e-6);
        let irradiance = irradianceAt(light, position, vec3f(0.0));
        glints += irradiance
          * glitter(facet.normal, -heading, toLight, hit.spread + 0.25 * square(light.radius) / dot(offset, offset))
          * fresnel(0.5 * length(toLight - heading), facet.ratio);
        onFoam += irradiance * saturate(toLight.y + 0.1) / pi;
      }
    }
  }
  let sheen = mix(
    vec4f(seen[0] * facet.reflectance + min(glints, vec3f(2000.0)) * hit.presence, 1.0 - facet.reflectance),
    vec4f(waters[body].foamColor * onFoam, 0.0),
    hit.foam,
  );
  if hit.fromBelow { return Lit(sheen, sheen.rgb + sheen.a * seen[1]); }

  let source = refractedPixel(hit, pixel, ray, facet.bent);
  let drop = max(position.y - pointAt(vec2f(source) + 0.5, min(depthAt(source), 1e9)).y, 0.0);
  let straight = (min(depthAt(pixel), max(spanIn(body, ray).y, hit.surface)) - hit.surface) * length(ray.direction);
  let reached = max(drop / max(-facet.bent.y, 0.3), 0.1 * min(straight, depthAt(source) - hit.surface));
  let path = min(reached, max(spanIn(body, Ray(position, facet.bent)).y, 0.0));
  let smoke = smokeAlong(position, heading, straight, ambient(up));
  var under = waterFog(body, 0.0, facet.bent, path, sunlit);
  // Smoke in the water is taken to be a metre down.
  let toSmoke = exp(-waters[body].extinction * min(path, 1.0));
  under = WaterFog(under.glow * (1.0 - toSmoke * smoke.a) + toSmoke * smoke.rgb, under.clearness * (1.0 - smoke.a));
  // Sunlight that passes through a crest comes out on its near side.
  let crest = saturate((position.y - waters[body].center.y) / max(0.4 * waters[body].crest, 0.3) + 0.3)
    * square(saturate(1.8 * dot(hit.normal.xz, -heading.xz) + 0.25));
  under.glow += mix(sun, daylight.sunIrradiance * ease(0.0, 0.02, daylight.sunDirection.y), 0.6) * crest * forward
    * f32(!flows(body)) * waters[body].scattering.g * 1.35 * exp(-2.5 * waters[body].extinction)
    * (1.0 - under.clearness);
  let milk = bubbleFog(body, hit.bubbles, path, onFoam);
  under = WaterFog(behindFog(milk, vec4f(under.glow, 1.0)), milk.clearness * under.clearness);
  // The scene has had its share of the air's haze already.
  let clearness = fogClearness(hit.surface * length(ray.direction));
  let passed = sheen.a * under.clearness;
  let radiance = mix(fogColor(heading) * (1.0 - passed), sheen.rgb + sheen.a * under.glow, clearness)
    + passed * textureLoad(sceneRadiance, source, 0).rgb;
  return Lit(vec4f(sheen.rgb * clearness, sheen.a), radiance);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy + vec2u(0u, band.firstRow);
  if outsideBand(pixel) { return; }
  let hit = waterHitAt(pixel);
  let ray = rayThrough(vec2f(pixel) + 0.5);
  var lit = Lit(vec4f(0.0, 0.0, 0.0, 1.0), textureLoad(sceneRadiance, pixel, 0).rgb);
  if hit.surface < skyDepth {
    if hit.surfaceBody >= extras.firstBody { lit = litSurface(hit, pixel, ray); }
    else { lit.sheen = unpackHalves(textureLoad(waterSheen, pixel, 0)); }
  }
  var radiance = lit.radiance;
  if hasStretch(hit) && hit.stretchBody >= extras.firstBody {
    radiance = behindFog(stretchFog(hit, ray, skyDepth, shaftsAlong(hit, ray)), vec4f(radiance, 1.0));
    // Where the surface is cut, by the near plane or a tank's wall, its meniscus is a dark line.
    let pixelsUnder = (hit.level - ray.origin.y - ray.direction.y * hit.stretch.x) / pixelSize(hit.stretch.x);
    radiance *= 1.0 - 0.7 * ease(0.008, 0.001, abs(pixelsUnder) / view.size.y);
  }
  var spray = Spray();
  if extras.hasMist != 0u { spray = sprayOver(pixel, normalize(ray.direction)); }
  radiance = mix(radiance, spray.radiance, spray.opacity);
  textureStore(radianceOut, pixel, vec4f(min(radiance, vec3f(largestHalf)), 1.0));
  textureStore(sheenOut, pixel, vec4u(packHalves(min(lit.sheen, vec4f(largestHalf))).xy, packSpray(spray)));
}
