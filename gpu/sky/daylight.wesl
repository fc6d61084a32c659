// The light that comes from outside the scene.
import package::core::maths::pi;
import package::core::samplers::{clampSampler, panoramaSampler};

struct Daylight {
  sunDirection: vec3f,
  fogDensity: f32,
  sunIrradiance: vec3f,
  // 1 where a host has named the colour of its fog.
  hasFogColor: f32,
}

var<uniform> daylight: Daylight;
// The radiance of a white matt surface that faces each way.
var ambientCube: texture_cube<f32>;
// The sky, with each level blurred for a greater roughness.
var glossyCube: texture_cube<f32>;
// The sky without clouds or sun, which is also the colour of distance.
var hazePanorama: texture_2d<f32>;

fn ambient(normal: vec3f) -> vec3f {
  return textureSampleLevel(ambientCube, clampSampler, normal, 0.0).rgb;
}

fn glossySky(direction: vec3f, roughness: f32) -> vec3f {
  return textureSampleLevel(
    glossyCube,
    clampSampler,
    direction,
    roughness * f32(textureNumLevels(glossyCube) - 1u),
  ).rgb;
}

fn longitudeOf(direction: vec3f) -> f32 {
  return atan2(direction.z, direction.x + 1e-20) / (2.0 * pi) + 0.5;
}

// Rows are spaced by the square root of the height, which spends them near the horizon.
fn clearSky(direction: vec3f) -> vec3f {
  return textureSampleLevel(
    hazePanorama,
    panoramaSampler,
    vec2f(longitudeOf(direction), sqrt(saturate(direction.y))),
    0.0,
  ).rgb;
}

// Thin haze has the colour of the horizon. In thick fog, light comes from all round.
fn fogColor(direction: vec3f) -> vec3f {
  let allRound = ambient(vec3f(0.0, 1.0, 0.0))
    + daylight.sunIrradiance * (0.3 * saturate(daylight.sunDirection.y) / pi);
  return mix(
    clearSky(direction),
    allRound,
    smoothstep(0.001, 0.03, daylight.fogDensity) * (1.0 - daylight.hasFogColor),
  );
}

// Blue is scattered first, so a short way through the air has the colour of the sky higher up.
fn hazeColor(direction: vec3f, clearness: f32) -> vec3f {
  return fogColor(normalize(vec3f(direction.x, max(direction.y, 0.0) + 0.2 * clearness + 1e-6, direction.z)));
}

fn fogClearness(distance: f32) -> f32 {
  return exp(-daylight.fogDensity * distance);
}

fn fogged(radiance: vec3f, direction: vec3f, distance: f32) -> vec3f {
  return mix(fogColor(direction), radiance, fogClearness(distance));
}

// Metres of fog between the eye and the zenith.
const fogHeight = 120.0;

fn foggedSky(radiance: vec3f, direction: vec3f) -> vec3f {
  return fogged(radiance, direction, fogHeight / max(abs(direction.y), 0.02));
}
