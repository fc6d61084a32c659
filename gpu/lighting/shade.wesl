// Lights the surface at each pixel, or draws the sky there.
import package::core::depth::depthAt;
import package::core::maths::{ease, largestHalf};
import package::core::view::{outsidePicture, pixelSize, rayThrough, skyDepth, view};
import package::lighting::finish::{Finish, coatOf, finishAt, pastCoat, transmittanceOf, withFinish};
import package::lighting::reflectance::{reflected, reflectedAmbient, transmitted};
import package::lights::decals::withDecals;
import package::lights::local::{bins, bitsAt, pointLights};
import package::lights::shadow::irradianceAt;
import package::plants::samples::{Foliage, foliageAt};
import package::shadows::cascades::sunOnSurface;
import package::sky::daylight::{daylight, fogClearness, hazeColor};
import package::sky::sky::{background, sunPastClouds};
import package::smoke::shadow::sunPastSmoke;
import package::surfaces::surface::{Surface, surfaceAt};
import package::water::underwater_light::underwaterLightAt;

struct Shading {
  occludes: u32,
  // Whether this is a transparent layer, which is empty where there is no surface.
  isLayer: u32,
  isTinted: u32,
  // The camera's X and Z in the world.
  eye: vec2f,
}

var<uniform> shading: Shading;
var opennessMap: texture_2d<f32>;
// Radiance times opacity, and opacity.
var radianceOut: texture_storage_2d<rgba16float, write>;
// As layers.wesl describes it.
var layerTintOut: texture_storage_2d<rgba16float, write>;
var layerDepthOut: texture_storage_2d<r32float, write>;

fn opennessAt(pixel: vec2u, depth: f32, tolerance: f32) -> f32 {
  if shading.occludes == 0u { return 1.0; }
  var total = vec2f(0.0);
  for (var index = 0; index < 16; index++) {
    let other = textureLoad(
      opennessMap,
      clamp(vec2i(pixel) + vec2i(index & 3, index >> 2u) - 2, vec2i(0), vec2i(view.size) - 1),
      0,
    ).x;
    total += vec2f(f32(bitcast<u32>(other) & 255u) / 255.0, 1.0) * ease(2.0, 1.0, abs(other - depth) / tolerance);
  }
  return total.x / total.y;
}

// Plants lean away from the ground that is seen behind them, so that a hillside is lit as one.
fn withPlants(bare: Surface, foliage: Foliage) -> Surface {
  var surface = bare;
  let rest = 1.0 - foliage.share;
  let upward = select(vec3f(0.0, 1.0, 0.0), bare.facing, bare.leafy > 0.0 && bare.leafy < 1.0);
  surface.albedo = bare.albedo * rest + foliage.albedo;
  surface.normal = normalize(bare.normal * rest + upward * foliage.share + 0.9 * foliage.lean);
  surface.facing = normalize(mix(bare.facing, upward, foliage.share) + 1e-6);
  surface.emissive *= rest;
  surface.metallic *= rest;
  surface.roughness = mix(bare.roughness, 0.7, foliage.share);
  surface.leafy = mix(bare.leafy, 0.9, foliage.share);
  return surface;
}

// What a surface and its clear coat, if it has one, reflect of a light.
fn reflectedByBoth(surface: Surface, finish: Finish, eye: vec3f, light: vec3f) -> vec3f {
  var radiance = reflected(surface, eye, light);
  if finish.coat > 0.0 {
    radiance = radiance * pastCoat(finish, eye) + finish.coat * reflected(coatOf(surface, finish), eye, light);
  }
  return radiance;
}

fn shade(pixel: vec2u, behind: f32, tint: ptr<function, vec4f>) -> vec4f {
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let eye = -normalize(ray.direction);
  var foliage = Foliage();
  if shading.isLayer == 0u { foliage = foliageAt(pixel, behind); }
  var surface = Surface(vec3f(0.0), 1.0, eye, eye, vec3f(0.0), 1.0, 1.0, 0.0, 0.0, 0u, 0.0, vec3f(0.0), 0.0);
  var finish = Finish();
  var beyond = vec4f(0.0);
  var openness = 1.0;
  if behind < skyDepth {
    surface = withDecals(surfaceAt(pixel), pixel, ray.origin + ray.direction * behind, pixelSize(behind));
    finish = finishAt(pixel);
    // What glows does not take light away from its neighbours.
    openness = max(
      f32(any(surface.emissive > vec3f(0.0))),
      opennessAt(pixel, behind, 4.0 * pixelSize(behind) / max(dot(surface.facing, eye), 0.05)),
    );
  } else {
    if shading.isLayer != 0u { return vec4f(0.0); }
    beyond = vec4f(background(-eye), 1.0 - foliage.share);
    if foliage.share == 0.0 { return beyond; }
    foliage = Foliage(foliage.albedo / foliage.share, 1.0, foliage.lean / foliage.share, foliage.depth / foliage.share);
  }
  if foliage.share > 0.0 { surface = withPlants(surface, foliage); }
  let depth = foliage.depth + select(behind * (1.0 - foliage.share), 0.0, foliage.share > 0.99);
  let position = ray.origin + ray.direction * depth;
  // Leaves hide each other's highlights.
  surface.specular *= 1.0 - 0.85 * surface.leafy;
  let underwater = underwaterLightAt(pixel);
  // Water in its pores darkens a surface, and a film of it gives a sheen (Lekner and Dorf 1988).
  surface.albedo *= 1.0 - 0.5 * underwater.wetness * (1.0 - surface.metallic);
  surface.roughness *= 1.0 - 0.45 * underwater.wetness;
  let passed = transmittanceOf(surface, finish, eye) * surface.opacity;
  let meanPassed = dot(passed, vec3f(1.0 / 3.0));
  let opacity = surface.opacity - meanPassed;
  *tint = vec4f(meanPassed - passed, select(0.0, surface.roughness, meanPassed > 0.0));
  surface = withFinish(surface, finish);
  var radiance = surface.emissive * surface.opacity * pastCoat(finish, eye);
  // The coat takes a second turn of one loop, so that the probes are compiled once.
  for (var lobe = 0u; lobe <= u32(finish.coat > 0.0); lobe++) {
    var layer = surface;
    if lobe == 1u { layer = coatOf(surface, finish); }
    radiance += reflectedAmbient(layer, position, eye, openness * surface.occlusion) * underwater.sky
      * select(pastCoat(finish, eye), finish.coat, lobe == 1u);
  }

  let toSun = daylight.sunDirection;
  let sunlit = (reflectedByBoth(surface, finish, eye, toSun) + transmitted(surface, eye, toSun))
    * daylight.sunIrradiance * underwater.sun;
  if any(sunlit > vec3f(0.0)) {
    let past = sunOnSurface(position, select(surface.facing, daylight.sunDirection, surface.leafy == 1.0))
      * sunPastClouds(position, shading.eye);
    if past > 0.0 { radiance += sunlit * past * sunPastSmoke(position, daylight.sunDirection); }
  }
  for (var word = 0u; word < bins.lightWords; word++) {
    for (var bits = bitsAt(pixel, word); bits != 0u; bits &= bits - 1u) {
      let light = pointLights[word * 32u + firstTrailingBit(bits)];
      let offset = light.position - position;
      let distance = length(offset) + 1e-6;
      // A large source has a broad highlight, and lights a little way round a curve.
      let width = min(light.radius / distance, 1.0);
      let toLight = normalize(offset / distance + surface.normal * 0.5 * width);
      if finish.coat == 0.0 && dot(toLight, surface.normal) <= 0.0 { continue; }
      let irradiance = irradianceAt(light, position, surface.facing);
      if all(irradiance == vec3f(0.0)) { continue; }
      var broadened = surface;
      broadened.roughness = max(surface.roughness, sqrt(0.5 * width));
      radiance += reflectedByBoth(broadened, finish, eye, toLight) * irradiance;
    }
  }
  let clearness = fogClearness(depth * length(ray.direction));
  radiance = mix(hazeColor(-eye, clearness) * opacity, radiance, clearness);
  return vec4f(mix(radiance, beyond.rgb, beyond.a), opacity);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let depth = depthAt(pixel);
  var tint = vec4f(0.0);
  textureStore(radianceOut, pixel, min(shade(pixel, depth, &tint), vec4f(largestHalf)));
  if shading.isLayer != 0u { textureStore(layerDepthOut, pixel, vec4f(depth)); }
  if shading.isTinted != 0u { textureStore(layerTintOut, pixel, tint); }
}
