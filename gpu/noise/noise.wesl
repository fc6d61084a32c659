// Two tiling noises, each 64 texels and 8 cells across. A texel holds the value, then its gradient per cell.
import package::core::samplers::repeatSampler;

var billowNoise: texture_3d<f32>;
var smoothNoise: texture_3d<f32>;
// A random number at each texel.
var latticeNoise: texture_3d<f32>;

const noiseCells = 8.0;
const noiseTexels = 64.0;
// The mean of `billow`. Subtracting it gives a noise that neither adds to a shape nor takes from it.
const billowMean = 0.65;

// Round caps that meet in sharp creases: 1 on a cap, towards 0 in a crease.
fn billow(cell: vec3f) -> vec4f {
  return textureSampleLevel(billowNoise, repeatSampler, cell / noiseCells, 0.0);
}

// Gentle hills and hollows, from about −1 to 1.
fn perlin(cell: vec3f) -> vec4f {
  return textureSampleLevel(smoothNoise, repeatSampler, cell / noiseCells, 0.0);
}

// Value noise from 0 to 1. Easing the place within its cell makes one linear fetch smooth.
fn valueNoise(cell: vec3f) -> f32 {
  let eased = floor(cell) + smoothstep(vec3f(0.0), vec3f(1.0), fract(cell)) + 0.5;
  return textureSampleLevel(latticeNoise, repeatSampler, eased / noiseTexels, 0.0).x;
}
