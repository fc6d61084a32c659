// What the march leaves for each of its cells, and how the smoke in front of any depth at any pixel is read from
// that. A ray keeps the depths at which it passed eight levels of clearness, and its brightness by then.
// Optional: with no smoke in view, `marched` is 0.
import package::core::samplers::clampSampler;
import package::core::view::skyDepth;

struct Marching {
  downsample: u32,
  // 0 when there is no smoke in the picture.
  marched: u32,
  // No smoke is at a lesser depth.
  nearest: f32,
  // The optical depth of a stride through the thick of a cloud.
  stepDepth: f32,
  // Whether any cloud is among solids.
  hasWalls: u32,
}

var<uniform> marching: Marching;
// Radiance and opacity of the whole ray.
var smokeTotal: texture_2d<f32>;
// The depths at which smoke starts and ends and at which the ray was stopped; then the id of the cloud that is seen.
var smokeExtent: texture_2d<u32>;
// For each level, two half floats: its depth past the start, and the brightness.
var smokeNearKnots: texture_2d<u32>;
var smokeFarKnots: texture_2d<u32>;

const firstLevels = vec4f(0.9, 0.78, 0.64, 0.5);
const secondLevels = vec4f(0.36, 0.23, 0.12, 0.03);

// The smoke along one pixel's ray: its sum is blended from four cells, and its spread in depth is that of one.
struct Profile {
  total: vec4f,
  cell: vec2i,
  start: f32,
  end: f32,
}

// The profile of a pixel that sees as far as `depth`. A cell that was stopped short of that knows too little and is
// left out, and one with smoke beyond it counts only where there is no better.
fn profileAt(pixel: vec2u, depth: f32) -> Profile {
  var profile = Profile(vec4f(0.0), vec2i(0), skyDepth, 0.0);
  if marching.marched == 0u { return profile; }
  let place = (vec2f(pixel) + 0.5) / f32(marching.downsample);
  let size = vec2i(textureDimensions(smokeTotal));
  if textureSampleLevel(smokeTotal, clampSampler, place / vec2f(size), 0.0).a == 0.0 { return profile; }
  var weights = 0.0;
  var best = 0.0;
  for (var corner = 0; corner < 4; corner++) {
    let offset = vec2i(corner & 1, corner >> 1u);
    let cell = clamp(vec2i(floor(place - 0.5)) + offset, vec2i(0), size - 1);
    let tent = abs(vec2f(1 - offset) - fract(place - 0.5));
    let total = textureLoad(smokeTotal, cell, 0);
    let extent = bitcast<vec3f>(textureLoad(smokeExtent, cell, 0).xyz);
    let ratios = extent.yz / max(depth, 1e-6);
    let weight = tent.x * tent.y * clamp(20.0 * (ratios.y - 0.92), 1e-6, 1.0)
      * clamp(20.0 * (1.08 - ratios.x), 1e-3, 1.0);
    profile.total += weight * total;
    weights += weight;
    if weight * total.a > best {
      best = weight * total.a;
      profile = Profile(profile.total, cell, extent.x, extent.y);
    }
  }
  profile.total /= weights;
  return profile;
}

// The radiance and opacity that lie in front of `depth`.
fn smokeBefore(profile: Profile, depth: f32) -> vec4f {
  if depth <= profile.start { return vec4f(0.0); }
  if depth >= profile.end { return profile.total; }
  var before = vec3f(0.0);
  var found = vec2f(0.0);
  var knots = array(textureLoad(smokeNearKnots, profile.cell, 0), textureLoad(smokeFarKnots, profile.cell, 0));
  for (var level = 0; level < 8; level++) {
    let reached = 1.0 - select(firstLevels, secondLevels, level >= 4)[level & 3];
    let knot = vec3f(unpack2x16float(knots[level >> 2u][level & 3]), min(reached, profile.total.a));
    found += (knot - before).yz * saturate((depth - profile.start - before.x) / max(knot.x - before.x, 1e-6));
    before = knot;
  }
  return profile.total * (found / max(before.yz, vec2f(1e-7))).xxxy;
}

// Where smoke has hidden half of what is behind it, which is where it counts as a surface.
fn halfHiddenAt(profile: Profile) -> f32 {
  if profile.total.a <= 0.5 { return skyDepth; }
  return profile.start + unpack2x16float(textureLoad(smokeNearKnots, profile.cell, 0).w).x;
}
