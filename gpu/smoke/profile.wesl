// What the march leaves for each of its cells, and how the smoke in front of any depth at any pixel is read from
// that. A ray keeps the depths at which it passed eight levels of clearness, and its share of radiance by then.
import package::common::view::skyDepth;

struct Marching {
  downsample: u32,
  // 0 when there is no smoke in the picture.
  marched: u32,
}

var<uniform> marching: Marching;
// Radiance and opacity of the whole ray.
var smokeTotal: texture_2d<f32>;
// The depths at which smoke starts and ends and at which the ray was stopped; then the id of the cloud that is seen.
var smokeExtent: texture_2d<u32>;
var smokeKnots: texture_2d<u32>;
var smokeGlows: texture_2d<u32>;

const firstLevels = vec4f(0.9, 0.78, 0.64, 0.5);
const secondLevels = vec4f(0.36, 0.23, 0.12, 0.03);

fn unpackEight(bits: vec4u) -> mat2x4f {
  return mat2x4f(vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y)), vec4f(unpack2x16float(bits.z), unpack2x16float(bits.w)));
}

fn extentOf(cell: vec2i) -> vec3f {
  return bitcast<vec3f>(textureLoad(smokeExtent, cell, 0).xyz);
}

// Each of eight values less the one before it.
fn rises(values: mat2x4f) -> mat2x4f {
  return values - mat2x4f(vec4f(0.0, values[0].xyz), vec4f(values[0].w, values[1].xyz));
}

// The radiance and opacity that lie in front of `depth` along one cell's ray.
fn cellSmoke(cell: vec2i, extent: vec3f, depth: f32) -> vec4f {
  if depth <= extent.x { return vec4f(0.0); }
  let total = textureLoad(smokeTotal, cell, 0);
  if depth >= extent.y { return total; }
  let knots = unpackEight(textureLoad(smokeKnots, cell, 0));
  let lengths = rises(knots);
  let glows = rises(unpackEight(textureLoad(smokeGlows, cell, 0)));
  let opacities = rises(mat2x4f(min(1.0 - firstLevels, vec4f(total.a)), min(1.0 - secondLevels, vec4f(total.a))));
  var found = vec2f(0.0);
  for (var half = 0; half < 2; half++) {
    let passed = saturate(1.0 + (depth - extent.x - knots[half]) / max(lengths[half], vec4f(1e-6)));
    found += vec2f(dot(passed, glows[half]), dot(passed, opacities[half]));
  }
  // The last three hundredths have no knot, and are shared out among the rest.
  found /= vec2f(max(dot(glows[0] + glows[1], vec4f(1.0)), 1e-6), max(dot(opacities[0] + opacities[1], vec4f(1.0)), 1e-6));
  return total * found.xxxy;
}

// The depth in front of which `smokeBefore` finds nothing at this pixel.
fn smokeStart(pixel: vec2u) -> f32 {
  var start = skyDepth;
  let last = vec2i(textureDimensions(smokeTotal)) - 1;
  for (var index = 0; index < 9 * i32(marching.marched); index++) {
    start = min(start, extentOf(clamp(vec2i(pixel / marching.downsample) + vec2i(index % 3, index / 3) - 1, vec2i(0), last)).x);
  }
  return start;
}

// Blends 3 × 3 cells under a tent widened by a box two cells across, which gives each of the four staggered
// starts exactly a quarter of the weight. A cell that was stopped short of `depth` knows too little, and is left out.
fn smokeBefore(pixel: vec2u, depth: f32) -> vec4f {
  let place = (vec2f(pixel) + 0.5) / f32(marching.downsample);
  let within = fract(place);
  let last = vec2i(textureDimensions(smokeTotal)) - 1;
  var smoke = vec4f(0.0);
  var total = 0.0;
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let offset = vec2i(x, y);
      let cell = clamp(vec2i(place) + offset, vec2i(0), last);
      let tent = select(select(within, 1.0 - within, offset < vec2i(0)), vec2f(1.0), offset == vec2i(0));
      let extent = extentOf(cell);
      let weight = tent.x * tent.y * max(smoothstep(0.8, 0.95, extent.z / max(depth, 1e-6)), 1e-5);
      smoke += weight * cellSmoke(cell, extent, depth);
      total += weight;
    }
  }
  return smoke / total;
}
