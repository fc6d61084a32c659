// What lies behind everything: an atmosphere with a layer of cloud, one colour, or a panorama.
import package::core::maths::{ease, pi};
import package::core::samplers::panoramaSampler;
import package::noise::noise::perlin;
import package::sky::clouds::cumulus;
import package::sky::daylight::{clearSky, daylight, foggedSky, longitudeOf};

struct Sky {
  color: vec3f,
  kind: u32,
  // The sun that lights the air. A scene with no sun still has one here.
  lightDirection: vec3f,
  clouds: f32,
  lightIrradiance: vec3f,
  // A panorama's texels times this are radiance.
  mapScale: f32,
  // The cosine and sine of the angle that it is turned by.
  turn: vec2f,
}

var<uniform> sky: Sky;
var skyMap: texture_2d<f32>;

const atmosphereSky = 0u;
const uniformSky = 1u;
const mapSky = 2u;

// The albedo of the land that an atmosphere stands over.
const landAlbedo = vec3f(0.2, 0.19, 0.13);
const sunAngularRadius = 0.008;

fn unturned(direction: vec3f) -> vec3f {
  return vec3f(dot(direction.xz, sky.turn * vec2f(1.0, -1.0)), direction.y, dot(direction.xz, sky.turn.yx));
}

// `own` is a direction in the panorama's frame.
fn panoramaAt(own: vec3f) -> vec3f {
  let place = vec2f(longitudeOf(own), acos(clamp(own.y, -1.0, 1.0)) / pi);
  return textureSampleLevel(skyMap, panoramaSampler, place, 0.0).rgb;
}

fn cloudy(direction: vec3f, clear: vec3f) -> vec3f {
  if sky.clouds == 0.0 || direction.y <= 0.0 { return clear; }
  let height = sky.lightDirection.y;
  let sunlight = sky.lightIrradiance * sky.color * exp(-vec3f(0.02, 0.07, 0.15) / max(height + 0.03, 0.01))
    * ease(-0.08, 0.03, height);
  let shade = 0.7 * clearSky(vec3f(0.0, 1.0, 0.0)) + 0.22 * clear + 0.03 * sunlight;
  let cloud = cumulus(unturned(direction), unturned(sky.lightDirection), sky.clouds);
  return mix(clear, shade + sunlight * cloud.x, cloud.y * ease(0.0, 0.15, direction.y));
}

// A sky that is not a panorama, without the sun's disc.
fn skyRadiance(direction: vec3f) -> vec3f {
  if sky.kind == uniformSky { return sky.color; }
  let clear = clearSky(direction);
  let land = landAlbedo
    * (daylight.sunIrradiance * saturate(daylight.sunDirection.y) / pi + 1.5 * clearSky(vec3f(0.0, 1.0, 0.0)));
  return mix(cloudy(direction, clear), land, 1.0 - exp(14.0 * min(direction.y, 0.0)));
}

// Clouds dapple the distance, and leave the scene itself in the sun. `eye` is the camera's X and Z in the world.
fn sunPastClouds(position: vec3f, eye: vec2f) -> f32 {
  let far = ease(150.0, 450.0, length(position.xz));
  if far == 0.0 || sky.kind != atmosphereSky { return 1.0; }
  let place = vec3f(position.xz + eye, 0.0);
  let cloud = perlin(place / 520.0 + 2.7).x + 0.35 * perlin(place / 140.0).x;
  return 1.0 - 0.85 * far * ease(-0.12, 0.12, cloud + 1.8 * sky.clouds - 0.85) * ease(0.0, 0.1, sky.clouds);
}

fn background(direction: vec3f) -> vec3f {
  if sky.kind == mapSky { return foggedSky(panoramaAt(unturned(direction)) * sky.mapScale * sky.color, direction); }
  var radiance = skyRadiance(direction);
  if sky.kind == atmosphereSky && direction.y > 0.0 {
    // The disc is far dimmer than the true one, which would overflow half floats and drown the picture in bloom.
    let angle = length(direction - daylight.sunDirection) / sunAngularRadius;
    radiance += daylight.sunIrradiance * (60.0 * ease(1.15, 0.85, angle) + 0.5 / (1.0 + 0.12 * angle * angle))
      * ease(0.95, 0.6, sky.clouds);
  }
  return foggedSky(radiance, direction);
}
