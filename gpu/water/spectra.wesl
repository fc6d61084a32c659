// Turns the tail of a sea's spectrum into tiles of slopes, by an inverse Fourier transform of each band (Tessendorf
// 2001, "Simulating Ocean Water"). Rows are transformed first and then columns, each by one workgroup.
import package::core::maths::{pi, random4, square};
import package::water::body::gravity;

// The texels along a side of a tile, and the band of its waves, as whole waves in a tile.
const tileSide = 128u;
const bandStart = 9.0;
const bandRatio = 3.55;
// Frequencies are rounded so that the waves repeat after this many seconds, and time need not grow.
const loopSeconds = 300.0;

struct Cascade {
  // These are in rad/m: of one wave in a tile, of the spectrum's peak, and of the longest wave that is kept.
  fundamental: f32,
  peak: f32,
  cut: f32,
  // Phillips's constant.
  alpha: f32,
  // The share of the loop that has passed.
  cycle: f32,
  seed: u32,
}

// One for each layer.
var<storage> cascades: array<Cascade>;
var<storage, read_write> rowsOut: array<vec4f>;
var<storage> transformedRows: array<vec4f>;
var cascadesOut: texture_storage_3d<rgba16float, write>;

// Two complex numbers each.
var<workgroup> line: array<vec4f, tileSide>;

fn times(pair: vec4f, factor: vec2f) -> vec4f {
  return pair * factor.x + vec4f(-pair.y, pair.x, -pair.w, pair.z) * factor.y;
}

// The complex amplitude of one wave, now. Its energy falls as k⁻⁴, and with its angle to the wind as (1 + cos)².
fn modeOf(cascade: Cascade, mode: vec2i) -> vec2f {
  let waves = length(vec2f(mode));
  let k = waves * cascade.fundamental;
  if waves < bandStart || waves >= bandStart * bandRatio || k < cascade.cut { return vec2f(0.0); }
  let spreading = square(1.0 + f32(mode.x) / waves) / (3.0 * pi);
  let energy = cascade.alpha * spreading * exp(-1.25 * square(cascade.peak / k));
  let amplitude = sqrt(energy) * cascade.fundamental / (k * k);
  let periods = round(sqrt(gravity * k) * loopSeconds / (2.0 * pi));
  let angle = 2.0 * pi * fract(random4(u32(mode.x), u32(mode.y), cascade.seed).x - periods * cascade.cycle);
  return amplitude * vec2f(cos(angle), sin(angle));
}

// Slope along X plus i times that along Z, and compression.
fn spectrumAt(layer: u32, texel: vec2u) -> vec4f {
  let cascade = cascades[layer];
  let mode = vec2i((texel + tileSide / 2u) % tileSide) - i32(tileSide / 2u);
  let height = 0.5 * (modeOf(cascade, mode) + modeOf(cascade, -mode) * vec2f(1.0, -1.0));
  let k = vec2f(mode) * cascade.fundamental;
  return vec4f(times(height.xyxy, vec2f(-k.y, k.x)).xy, height * length(k));
}

// Stockham's transform. Each invocation gives and gets the values at `lane` and half a line on.
fn transformed(lane: u32, given: mat2x4f) -> mat2x4f {
  var pair = given;
  for (var span = 1u; span < tileSide; span *= 2u) {
    let within = lane % span;
    let angle = pi * f32(within) / f32(span);
    let turned = times(pair[1], vec2f(cos(angle), sin(angle)));
    let first = 2u * lane - within;
    workgroupBarrier();
    line[first] = pair[0] + turned;
    line[first + span] = pair[0] - turned;
    workgroupBarrier();
    pair = mat2x4f(line[lane], line[lane + tileSide / 2u]);
  }
  return pair;
}

const halfLine = vec2u(tileSide / 2u, 0u);

@compute @workgroup_size(64)
fn rows(@builtin(global_invocation_id) at: vec3u) {
  let pair = transformed(at.x, mat2x4f(spectrumAt(at.z, at.xy), spectrumAt(at.z, at.xy + halfLine)));
  let first = (at.z * tileSide + at.x) * tileSide + at.y;
  rowsOut[first] = pair[0];
  rowsOut[first + halfLine.x * tileSide] = pair[1];
}

@compute @workgroup_size(64)
fn columns(@builtin(global_invocation_id) at: vec3u) {
  let first = (at.z * tileSide + at.y) * tileSide + at.x;
  let pair = transformed(at.x, mat2x4f(transformedRows[first], transformedRows[first + halfLine.x]));
  textureStore(cascadesOut, at.yxz, pair[0]);
  textureStore(cascadesOut, at.yxz + vec3u(halfLine.yx, 0u), pair[1]);
}
