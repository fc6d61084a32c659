// Two tiling noises, each 64 texels and 8 cells across. A texel holds the value, then its gradient per cell.

var billowNoise: texture_3d<f32>;
var smoothNoise: texture_3d<f32>;
// A random number at each texel.
var latticeNoise: texture_3d<f32>;
var repeatSampler: sampler;

const noiseCells = 8.0;

// Round caps that meet in sharp creases: 1 on a cap, towards 0 in a crease, about 0.65 on average.
fn billow(cell: vec3f) -> vec4f {
  return textureSampleLevel(billowNoise, repeatSampler, cell / noiseCells, 0.0);
}

// Gentle hills and hollows, from about −1 to 1.
fn swell(cell: vec3f) -> vec4f {
  return textureSampleLevel(smoothNoise, repeatSampler, cell / noiseCells, 0.0);
}

// Value noise from 0 to 1. Easing the place within its cell makes one linear fetch smooth.
fn valueNoise(cell: vec3f) -> f32 {
  let eased = floor(cell) + smoothstep(vec3f(0.0), vec3f(1.0), fract(cell)) + 0.5;
  return textureSampleLevel(latticeNoise, repeatSampler, eased / 64.0, 0.0).x;
}
