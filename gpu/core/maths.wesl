// Small formulas that many shaders share.

const pi = 3.14159265;

// Multiples of this many turns never line up, so they spread directions evenly.
const goldenTurns = 0.618034;

// The largest finite half float; anything more would be stored as infinity.
const largestHalf = 65504.0;

fn luminance(color: vec3f) -> f32 {
  return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn square(x: f32) -> f32 {
  return x * x;
}

// Like smoothstep, but `low` may be above `high`.
fn ease(low: f32, high: f32, x: f32) -> f32 {
  let share = saturate((x - low) / (high - low));
  return share * share * (3.0 - 2.0 * share);
}

// How far something has got, from 0 to 1, that slows down with this time constant.
fn approach(time: f32, constant: f32) -> f32 {
  return 1.0 - exp(-time / constant);
}

// Four numbers in [0, 1) from three integers: pcg4d (Jarzynski and Olano 2020, "Hash Functions for GPU Rendering").
fn random4(a: u32, b: u32, c: u32) -> vec4f {
  var v = vec4u(a, b, c, 2654435769u) * 1664525u + 1013904223u;
  for (var turn = 0u; turn < 2u; turn++) {
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    v ^= v >> vec4u(16u);
  }
  return vec4f(v >> vec4u(8u)) / 16777216.0;
}

fn directionAt(turns: f32, height: f32) -> vec3f {
  let across = sqrt(max(1.0 - height * height, 0.0));
  return vec3f(cos(2.0 * pi * turns) * across, height, sin(2.0 * pi * turns) * across);
}

// Axes whose Y is the unit vector `axis` (Duff et al. 2017, "Building an Orthonormal Basis, Revisited").
fn frameAround(axis: vec3f) -> mat3x3f {
  let side = select(-1.0, 1.0, axis.y >= 0.0);
  let a = -1.0 / (side + axis.y);
  let b = axis.z * axis.x * a;
  return mat3x3f(
    vec3f(side + axis.x * axis.x * a, -axis.x, b),
    axis,
    vec3f(side * b, -side * axis.z, 1.0 + side * axis.z * axis.z * a),
  );
}

// Point `index` of `count` spread evenly over the unit disc (Vogel 1979).
fn discPoint(index: u32, count: u32) -> vec2f {
  let angle = f32(index) * 2.39996323;
  return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}

// A 4 × 4 ordered dither in (0, 1). Every 2 × 2 block holds one value from each quarter of that range.
fn bayer(pixel: vec2u) -> f32 {
  let mixed = pixel.x ^ pixel.y;
  return (f32(((mixed & 1u) << 3u) | ((pixel.y & 1u) << 2u) | (mixed & 2u) | ((pixel.y & 2u) >> 1u)) + 0.5) / 16.0;
}

// Unit vectors in 32 bits, folded onto an octahedron (Cigolle et al. 2014).
fn packDirection(direction: vec3f) -> u32 {
  let folded = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z));
  let lower = (1.0 - abs(folded.yx)) * select(vec2f(-1.0), vec2f(1.0), folded.xy >= vec2f(0.0));
  return pack2x16snorm(select(lower, folded.xy, folded.z >= 0.0));
}

fn unpackDirection(bits: u32) -> vec3f {
  let folded = unpack2x16snorm(bits);
  let z = 1.0 - abs(folded.x) - abs(folded.y);
  return normalize(vec3f(folded + select(vec2f(1.0), vec2f(-1.0), folded >= vec2f(0.0)) * max(-z, 0.0), z));
}

// Where a ray enters and leaves a box; it misses if the first is the greater.
fn crossBox(origin: vec3f, direction: vec3f, low: vec3f, high: vec3f) -> vec2f {
  let inverse = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
  let near = min((low - origin) * inverse, (high - origin) * inverse);
  let far = max((low - origin) * inverse, (high - origin) * inverse);
  return vec2f(max(near.x, max(near.y, near.z)), min(far.x, min(far.y, far.z)));
}

// Four half floats, for an `rg32uint` texture.
fn packHalves(values: vec4f) -> vec4u {
  return vec4u(pack2x16float(values.xy), pack2x16float(values.zw), 0u, 0u);
}

fn unpackHalves(bits: vec4u) -> vec4f {
  return vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y));
}

// A corner of one triangle that covers the whole target, in clip space.
fn coveringCorner(index: u32) -> vec4f {
  return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn linearFromSrgb(color: vec3f) -> vec3f {
  return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn srgbFromLinear(color: vec3f) -> vec3f {
  return select(
    1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055,
    color * 12.92,
    color <= vec3f(0.0031308),
  );
}
