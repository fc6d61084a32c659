// What lies behind everything: an atmosphere with a layer of cloud, one colour, or a panorama.
import package::common::maths::{ease, pi};
import package::noise::noise::{billow, swell};
import package::sky::daylight::{clearSky, daylight, foggedSky, longitudeOf, panoramaSampler};

struct Sky {
  color: vec3f,
  kind: u32,
  // The sun that lights the air. A scene with no sun still has one here.
  lightDirection: vec3f,
  clouds: f32,
  lightIrradiance: vec3f,
}

var<uniform> sky: Sky;
var skyMap: texture_2d<f32>;

const atmosphereSky = 0u;
const uniformSky = 1u;

// The albedo of the land that an atmosphere stands over.
const landAlbedo = vec3f(0.16, 0.15, 0.11);
const sunAngularRadius = 0.008;

fn cloudThickness(place: vec2f, detail: f32) -> f32 {
  let broad = swell(vec3f(place * 0.45, 1.3));
  let cell = vec3f(place + broad.yz * 0.08, place.x * 0.11 + place.y * 0.07);
  var shape = 0.5 * broad.x + 0.36 * swell(cell * 1.3 + 3.1).x + 0.34 * (billow(cell * 3.1).x - 0.65);
  shape += detail * (0.2 * (billow(cell * 7.3).x - 0.65) + 0.06 * swell(cell * 15.0).x + 0.03 * swell(cell * 37.0).x);
  return max(shape - mix(0.55, -0.55, sky.clouds), 0.0);
}

fn cloudy(direction: vec3f, clear: vec3f) -> vec3f {
  if sky.clouds == 0.0 || direction.y <= 0.0 { return clear; }
  // The layer curves down to the horizon.
  let place = direction.xz / (direction.y + 0.14) * 1.1;
  let detail = ease(0.0, 0.2, direction.y);
  let thickness = cloudThickness(place, detail);
  if thickness == 0.0 { return clear; }
  let sunward = cloudThickness(place + sky.lightDirection.xz * 0.09 - normalize(place + 1e-6) * 0.05, detail);
  let lit = saturate(0.62 + 3.2 * (thickness - sunward)) * exp(-1.6 * thickness);
  let silver = 1.0 + 2.5 * pow(saturate(dot(direction, sky.lightDirection)), 12.0) * exp(-6.0 * thickness);
  let height = sky.lightDirection.y;
  let sunlight = sky.lightIrradiance * sky.color * exp(-vec3f(0.02, 0.07, 0.15) / max(height + 0.03, 0.01)) * ease(-0.08, 0.03, height);
  let cloud = sunlight * (0.045 + 0.25 * lit * silver) + 0.75 * clearSky(vec3f(0.0, 1.0, 0.0)) + 0.2 * clear;
  return mix(clear, cloud, (1.0 - exp(-40.0 * thickness * thickness - 2.0 * thickness)) * ease(0.0, 0.16, direction.y));
}

// The sky as it lights the scene, without the sun's disc.
fn skyRadiance(direction: vec3f) -> vec3f {
  if sky.kind == uniformSky { return sky.color; }
  if sky.kind != atmosphereSky {
    let place = vec2f(longitudeOf(direction), acos(clamp(direction.y, -1.0, 1.0)) / pi);
    return textureSampleLevel(skyMap, panoramaSampler, place, 0.0).rgb * sky.color;
  }
  let clear = clearSky(direction);
  let land = landAlbedo * (daylight.sunIrradiance * saturate(daylight.sunDirection.y) / pi + 1.5 * clearSky(vec3f(0.0, 1.0, 0.0)));
  return mix(cloudy(direction, clear), land, 1.0 - exp(14.0 * min(direction.y, 0.0)));
}

fn background(direction: vec3f) -> vec3f {
  var radiance = skyRadiance(direction);
  if sky.kind == atmosphereSky && direction.y > 0.0 {
    // The disc is far dimmer than the true one, which would overflow half floats and drown the picture in bloom.
    let angle = length(direction - daylight.sunDirection) / sunAngularRadius;
    radiance += daylight.sunIrradiance * (60.0 * ease(1.15, 0.85, angle) + 0.5 / (1.0 + 0.12 * angle * angle)) * ease(0.95, 0.6, sky.clouds);
  }
  return foggedSky(radiance, direction);
}
