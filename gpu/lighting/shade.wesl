// Lights the surface at each pixel, or draws the sky there.
import package::bounce::lookup::lampReaches;
import package::common::maths::{ease, largestHalf};
import package::common::view::{outsidePicture, pixelSize, rayThrough, skyDepth, view};
import package::lighting::decals::withDecals;
import package::lighting::local::{bins, bitsAt, irradianceFrom, pointLights};
import package::lighting::reflectance::{reflected, reflectedAmbient};
import package::shadows::cascades::sunOnSurface;
import package::sky::daylight::{daylight, fogClearness, fogColor};
import package::sky::sky::background;
import package::smoke::volume::sunThroughSmoke;
import package::stage::surface::{depthAt, surfaceAt};
import package::water::soaking::soakingAt;

struct Shading {
  occludes: u32,
  // A transparent layer, which is empty where there is no surface.
  isLayer: u32,
}

var<uniform> shading: Shading;
var opennessMap: texture_2d<f32>;
// Radiance times opacity, and opacity.
var radianceOut: texture_storage_2d<rgba16float, write>;
var layerDepthOut: texture_storage_2d<r32float, write>;

fn opennessAt(pixel: vec2u, depth: f32, tolerance: f32) -> f32 {
  if shading.occludes == 0u { return 1.0; }
  var total = vec2f(0.0);
  for (var index = 0; index < 16; index++) {
    let other = textureLoad(opennessMap, clamp(vec2i(pixel) + vec2i(index & 3, index >> 2u) - 2, vec2i(0), vec2i(view.size) - 1), 0);
    total += vec2f(other.x, 1.0) * ease(2.0, 1.0, abs(other.y - depth) / tolerance);
  }
  return total.x / total.y;
}

fn shade(pixel: vec2u, depth: f32) -> vec4f {
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let eye = -normalize(ray.direction);
  if depth >= skyDepth { return select(vec4f(background(-eye), 1.0), vec4f(0.0), shading.isLayer != 0u); }
  let position = ray.origin + ray.direction * depth;
  var surface = withDecals(surfaceAt(pixel), pixel, position, pixelSize(depth));
  let soaking = soakingAt(pixel);
  // Water in its pores darkens a surface, and a film of it gives a sheen (Lekner and Dorf 1988).
  surface.albedo *= 1.0 - 0.5 * soaking.wetness * (1.0 - surface.metallic);
  surface.roughness *= 1.0 - 0.45 * soaking.wetness;
  // What glows does not take light away from its neighbours.
  let openness = max(f32(any(surface.emissive > vec3f(0.0))), opennessAt(pixel, depth, 4.0 * pixelSize(depth) / max(dot(surface.facing, eye), 0.05)));
  var radiance = surface.emissive * surface.opacity + reflectedAmbient(surface, position, eye, openness * surface.occlusion) * soaking.sky;

  let sunlit = reflected(surface, eye, daylight.sunDirection) * daylight.sunIrradiance * soaking.sun;
  if any(sunlit > vec3f(0.0)) {
    let past = sunOnSurface(position, surface.facing);
    if past > 0.0 { radiance += sunlit * past * sunThroughSmoke(position, daylight.sunDirection); }
  }
  for (var word = 0u; word < bins.lightWords; word++) {
    for (var bits = bitsAt(pixel, word); bits != 0u; bits &= bits - 1u) {
      let light = pointLights[word * 32u + firstTrailingBit(bits)];
      let offset = light.position - position;
      let distance = length(offset) + 1e-6;
      if distance >= light.range { continue; }
      // A large source has a broad highlight, and lights a little way round a curve.
      let width = min(light.radius / distance, 1.0);
      var broadened = surface;
      broadened.roughness = max(surface.roughness, sqrt(0.5 * width));
      radiance += reflected(broadened, eye, normalize(offset / distance + surface.normal * 0.5 * width)) * irradianceFrom(light, offset) * lampReaches(position, surface.facing, light);
    }
  }
  radiance = mix(fogColor(-eye) * surface.opacity, radiance, fogClearness(depth * length(ray.direction)));
  return vec4f(radiance, surface.opacity);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let depth = depthAt(pixel);
  textureStore(radianceOut, pixel, min(shade(pixel, depth), vec4f(largestHalf)));
  if shading.isLayer != 0u { textureStore(layerDepthOut, pixel, vec4f(depth)); }
}
