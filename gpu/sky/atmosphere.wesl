// A clear sky from the ground: Rayleigh and Mie scattering and ozone, with the coefficients of Hillaire 2020,
// "A Scalable and Production Ready Sky and Atmosphere Rendering Technique". Lengths are in kilometres.
import package::core::maths::{directionAt, ease, pi};
import package::core::samplers::clampSampler;
import package::sky::sky::{atmosphereSky, sky};

var panoramaOut: texture_storage_2d<rgba16float, write>;
var blurredSky: texture_cube<f32>;

const planetRadius = 6360.0;
const airRadius = 6440.0;
const rayleigh = vec3f(5.802e-3, 13.558e-3, 33.1e-3);
const mie = 5.0e-3;
const ozone = vec3f(0.65e-3, 1.881e-3, 0.085e-3);
// Light scattered more than once, as a share of the sun's that arrives evenly from all round.
const multipleScattering = vec3f(0.045, 0.058, 0.08);
// A camera exposed for the ground would show the true sky darker than the eye sees it.
const skyGain = 1.9;

fn densities(position: vec3f) -> vec3f {
  let height = max(length(position) - planetRadius, 0.0);
  return vec3f(exp(-height / 8.0), exp(-height / 1.2), saturate(1.0 - abs(height - 25.0) / 15.0));
}

fn extinction(density: vec3f) -> vec3f {
  return rayleigh * density.x + 1.11 * mie * density.y + ozone * density.z;
}

fn distanceToSpace(position: vec3f, direction: vec3f) -> f32 {
  let along = dot(position, direction);
  return sqrt(max(along * along - dot(position, position) + airRadius * airRadius, 0.0)) - along;
}

// Steps grow with the square of their number, since the air is thickest at the start.
fn stepAt(index: i32, count: i32, span: f32) -> vec2f {
  let share = (f32(index) + 0.5) / f32(count);
  return span * share * vec2f(share, 2.0 / f32(count));
}

fn sunlightAt(position: vec3f) -> vec3f {
  let span = distanceToSpace(position, sky.lightDirection);
  var depth = vec3f(0.0);
  for (var index = 0; index < 8; index++) {
    let step = stepAt(index, 8, span);
    depth += extinction(densities(position + sky.lightDirection * step.x)) * step.y;
  }
  return exp(-depth);
}

fn scattered(direction: vec3f) -> vec3f {
  let eye = vec3f(0.0, planetRadius + 0.2, 0.0);
  let cosine = dot(direction, sky.lightDirection);
  let rayleighPhase = 3.0 / (16.0 * pi) * (1.0 + cosine * cosine);
  let g = 0.76;
  let miePhase = (1.0 - g * g) / (4.0 * pi * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
  let span = distanceToSpace(eye, direction);
  let diffuse = multipleScattering * sunlightAt(eye + vec3f(0.0, 12.0, 0.0))
    * mix(0.25, 1.0, ease(-0.05, 0.4, sky.lightDirection.y));
  var radiance = vec3f(0.0);
  var clearness = vec3f(1.0);
  for (var index = 0; index < 24; index++) {
    let step = stepAt(index, 24, span);
    let position = eye + direction * step.x;
    let density = densities(position);
    let source = sunlightAt(position) * (rayleigh * density.x * rayleighPhase + mie * density.y * miePhase)
      + diffuse * (rayleigh * density.x + mie * density.y);
    let loss = max(extinction(density), vec3f(1e-9));
    let passed = exp(-loss * step.y);
    radiance += clearness * source * (1.0 - passed) / loss;
    clearness *= passed;
  }
  return radiance * skyGain * sky.lightIrradiance * sky.color;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
  let place = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(panoramaOut));
  // The lowest degree or two of a real sky is hidden by land, and is browner than haze should be.
  let direction = directionAt(place.x - 0.5, mix(0.025, 1.0, place.y * place.y));
  var radiance: vec3f;
  if sky.kind == atmosphereSky { radiance = scattered(direction); }
  else { radiance = textureSampleLevel(blurredSky, clampSampler, direction, 2.0).rgb; }
  textureStore(panoramaOut, texel.xy, vec4f(radiance, 1.0));
}
