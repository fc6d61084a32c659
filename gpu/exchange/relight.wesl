// Changes the light on a picture that a host has already lit. Surfaces are taken to be matt, with normals from
// their depth: each pixel is scaled by the light that now reaches it over the light that the host gave it.
import package::core::depth::depthAt;
import package::core::maths::{largestHalf, pi};
import package::core::radiance::radianceAt;
import package::core::view::{outsidePicture, pixelSize, pointAt, rayThrough, skyDepth, view};
import package::lights::decals::withDecals;
import package::lights::local::{PointLight, bins, bitsAt, irradianceFrom, pointLights};
import package::shadows::cascades::sunOnSurface;
import package::shadows::host_shadow::sunPastHost;
import package::sky::daylight::{ambient, daylight, fogClearness};
import package::smoke::shadow::sunPastSmoke;
import package::surfaces::surface::Surface;
import package::water::underwater_light::underwaterLightAt;

// The lights that the host has applied itself; `pointLights` has the rest.
var<storage> appliedLights: array<PointLight>;
var radianceOut: texture_storage_2d<rgba16float, write>;

// In light much fainter than this, a picture says nothing of albedo, and the guess is used.
const faintLight = 1e-3;
const guessedAlbedo = 0.3;

// A measure of depth that changes linearly across the picture on a plane, in perspective or not.
fn flatDepth(pixel: vec2i) -> f32 {
  let metres = depthAt(vec2u(clamp(pixel, vec2i(0), vec2i(view.size) - 1)));
  return select(1.0 / metres, metres, view.orthographic != 0u);
}

// How far a pixel is from the line through the next two on one side of it.
fn bend(pixel: vec2i, side: vec2i) -> f32 {
  let beyond = pixel + 2 * side;
  if any(beyond < vec2i(0)) || any(beyond >= vec2i(view.size)) { return 4.0 * skyDepth; }
  if depthAt(vec2u(pixel + side)) >= skyDepth { return 3.0 * skyDepth; }
  return abs(2.0 * flatDepth(pixel + side) - flatDepth(beyond) - flatDepth(pixel));
}

// A unit vector in the surface, from the side on which it goes on more smoothly.
fn tangent(pixel: vec2u, position: vec3f, axis: vec2i) -> vec3f {
  let way = select(-1, 1, bend(vec2i(pixel), axis) <= bend(vec2i(pixel), -axis));
  let other = vec2i(pixel) + way * axis;
  let metres = depthAt(vec2u(clamp(other, vec2i(0), vec2i(view.size) - 1)));
  return normalize(pointAt(vec2f(other) + 0.5, select(metres, depthAt(pixel), metres >= skyDepth)) - position)
    * f32(way);
}

// The radiance of a white matt surface. A large source lights a little way round a curve.
fn lampLight(light: PointLight, position: vec3f, normal: vec3f) -> vec3f {
  let offset = light.position - position;
  let metres = length(offset) + 1e-6;
  if metres >= light.range { return vec3f(0.0); }
  let toLight = normalize(offset / metres + normal * 0.5 * min(light.radius / metres, 1.0));
  return irradianceFrom(light, offset) * saturate(dot(normal, toLight)) / pi;
}

fn relit(pixel: vec2u, metres: f32, lit: vec3f) -> vec3f {
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let position = ray.origin + ray.direction * metres;
  let normal = normalize(
    cross(tangent(pixel, position, vec2i(0, 1)), tangent(pixel, position, vec2i(1, 0))) - 1e-6 * view.forward
  );
  let sunlight = daylight.sunIrradiance * saturate(dot(normal, daylight.sunDirection)) / pi
    * sunPastHost(position, normal);
  let skylight = ambient(normal) + faintLight;
  var applied = vec3f(0.0);
  for (var index = 0u; index < arrayLength(&appliedLights); index++) {
    applied += lampLight(appliedLights[index], position, normal);
  }
  var added = vec3f(0.0);
  for (var word = 0u; word < bins.lightWords; word++) {
    for (var bits = bitsAt(pixel, word); bits != 0u; bits &= bits - 1u) {
      added += lampLight(pointLights[word * 32u + firstTrailingBit(bits)], position, normal);
    }
  }
  let underwater = underwaterLightAt(pixel);
  var sunShare = underwater.sun;
  if any(sunlight > vec3f(0.0)) {
    sunShare *= sunOnSurface(position, normal) * sunPastSmoke(position, daylight.sunDirection);
  }
  let before = sunlight + skylight + applied;
  let lost = sunlight * (1.0 - sunShare) + skylight * (1.0 - underwater.sky);
  let albedo = saturate((lit + guessedAlbedo * faintLight) / before);

  // On black metal, decals leave their paint as albedo, and the share that they have left bare as metalness.
  var bare = Surface();
  bare.facing = normal;
  bare.metallic = 1.0;
  let painted = withDecals(bare, pixel, position, pixelSize(metres));
  let own = lit * (1.0 - lost / before) + albedo * added;
  let radiance = (painted.metallic * own + painted.albedo * (before - lost + added)) * (1.0 - 0.5 * underwater.wetness);
  // What the host's fog has put in front of the surface is not lit again.
  return lit + (radiance - lit) * fogClearness(metres * length(ray.direction));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  var radiance = radianceAt(pixel);
  if depthAt(pixel) < skyDepth { radiance = relit(pixel, depthAt(pixel), radiance); }
  textureStore(radianceOut, pixel, vec4f(min(radiance, vec3f(largestHalf)), 1.0));
}
