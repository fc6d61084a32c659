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

// The smoke along one pixel's ray. `knots` and `glows` are there after `withKnots`.
struct Profile {
  total: vec4f,
  start: f32,
  end: f32,
  knots: mat2x4f,
  glows: mat2x4f,
}

struct Neighbour {
  cell: vec2i,
  extent: vec3f,
  weight: f32,
}

fn unpackEight(bits: vec4u) -> mat2x4f {
  return mat2x4f(vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y)), vec4f(unpack2x16float(bits.z), unpack2x16float(bits.w)));
}

fn extentOf(cell: vec2i) -> vec3f {
  return bitcast<vec3f>(textureLoad(smokeExtent, cell, 0).xyz);
}

// One of 3 × 3 cells under a tent widened by a box two cells across, which gives each of the four staggered starts
// exactly a quarter of the weight. A cell that was stopped short of `depth` knows too little, and is left out.
fn neighbour(pixel: vec2u, depth: f32, index: i32) -> Neighbour {
  let place = (vec2f(pixel) + 0.5) / f32(marching.downsample);
  let offset = vec2i(index % 3, index / 3) - 1;
  let cell = clamp(vec2i(place) + offset, vec2i(0), vec2i(textureDimensions(smokeTotal)) - 1);
  let tent = select(select(fract(place), 1.0 - fract(place), offset < vec2i(0)), vec2f(1.0), offset == vec2i(0));
  let extent = extentOf(cell);
  return Neighbour(cell, extent, tent.x * tent.y * max(smoothstep(0.8, 0.95, extent.z / max(depth, 1e-6)), 1e-5));
}

// For a pixel that sees as far as `depth`.
fn profileAt(pixel: vec2u, depth: f32) -> Profile {
  var profile = Profile();
  profile.start = skyDepth;
  if marching.marched == 0u { return profile; }
  var weights = 0.0;
  for (var index = 0; index < 9; index++) {
    let other = neighbour(pixel, depth, index);
    profile.total += other.weight * textureLoad(smokeTotal, other.cell, 0);
    profile.start = min(profile.start, other.extent.x);
    profile.end = max(profile.end, other.extent.y);
    weights += other.weight;
  }
  profile.total /= weights;
  return profile;
}

// Knots are kept as depths past `start`.
fn withKnots(given: Profile, pixel: vec2u, depth: f32) -> Profile {
  var profile = given;
  var weights = 1e-20;
  for (var index = 0; index < 9; index++) {
    let other = neighbour(pixel, depth, index);
    if other.extent.y == 0.0 { continue; }
    let weight = other.weight * textureLoad(smokeTotal, other.cell, 0).a;
    let later = vec4f(other.extent.x - profile.start);
    profile.knots += weight * (unpackEight(textureLoad(smokeKnots, other.cell, 0)) + mat2x4f(later, later));
    profile.glows += weight * unpackEight(textureLoad(smokeGlows, other.cell, 0));
    weights += weight;
  }
  profile.knots *= 1.0 / weights;
  profile.glows *= 1.0 / weights;
  return profile;
}

// Each of eight values less the one before it.
fn rises(values: mat2x4f) -> mat2x4f {
  return values - mat2x4f(vec4f(0.0, values[0].xyz), vec4f(values[0].w, values[1].xyz));
}

// The radiance and opacity that lie in front of `depth`.
fn smokeBefore(profile: Profile, depth: f32) -> vec4f {
  if depth <= profile.start { return vec4f(0.0); }
  if depth >= profile.end { return profile.total; }
  let lengths = rises(profile.knots);
  let glows = rises(profile.glows);
  let reached = mat2x4f(min(1.0 - firstLevels, vec4f(profile.total.a)), min(1.0 - secondLevels, vec4f(profile.total.a)));
  let opacities = rises(reached);
  var found = vec2f(0.0);
  for (var half = 0; half < 2; half++) {
    let passed = saturate(1.0 + (depth - profile.start - profile.knots[half]) / max(lengths[half], vec4f(1e-6)));
    found += vec2f(dot(passed, glows[half]), dot(passed, opacities[half]));
  }
  // The last three hundredths have no knot, and are shared out among the rest.
  return profile.total * (found / max(vec2f(profile.glows[1].w, reached[1].w), vec2f(1e-6))).xxxy;
}
