// Formulas that give the same on every GPU and on the CPU, as a driver's own sine does not.

// Clocks and places repeat after this many seconds or metres, so that a float still resolves them.
const period = 1024.0;
const never = 1e30;

fn wrapped(x: vec4f) -> vec4f {
  return x - period * floor(x / period + 0.5);
}

// The sine of whole turns, from its Taylor series about the nearest zero. The error is under 1e-7.
fn sineOf(turns: f32) -> f32 {
  let within = turns - floor(turns + 0.5);
  let x = 6.2831853 * select(within, 0.5 * sign(within) - within, abs(within) > 0.25);
  let s = x * x;
  let rest = 1.0 - s / 72.0 * (1.0 - s / 110.0 * (1.0 - s / 156.0));
  return x * (1.0 - s / 6.0 * (1.0 - s / 20.0 * (1.0 - s / 42.0 * rest)));
}

fn cosineOf(turns: f32) -> f32 {
  return sineOf(turns + 0.25);
}

// A unit vector at an angle about Y, from +X towards −Z, and at a height.
fn heading(turns: f32, height: f32) -> vec3f {
  let across = sqrt(max(1.0 - height * height, 0.0));
  return vec3f(cosineOf(turns) * across, height, -sineOf(turns) * across);
}

// A hash of two words, with the finaliser "lowbias32" of Wellons's hash prospector.
fn scrambled(seed: u32, salt: u32) -> u32 {
  var x = seed + (salt + 1u) * 2654435769u;
  x = (x ^ (x >> 16u)) * 2146121005u;
  x = (x ^ (x >> 15u)) * 2221713035u;
  return x ^ (x >> 16u);
}

fn shareOfWord(word: u32) -> f32 {
  return f32(word >> 8u) / 16777216.0;
}

// A number in [0, 1). Each value of a layer has its own channel, so that no change to one moves another.
fn draw(seed: u32, channel: u32) -> f32 {
  return shareOfWord(scrambled(seed, channel));
}

// Smooth noise from about −1 to 1, with one random slope and height to each unit of `x`.
fn wobble(seed: u32, x: f32) -> f32 {
  let shifted = max(x, 0.0) + shareOfWord(seed);
  let cell = u32(shifted);
  let within = shifted - f32(cell);
  let words = vec2u(scrambled(seed, cell), scrambled(seed, cell + 1u));
  let slopes = vec2f(words >> vec2u(16u)) / 32768.0 - 1.0;
  let heights = vec2f(words & vec2u(65535u)) / 32768.0 - 1.0;
  let ends = 0.7 * heights + 1.6 * slopes * vec2f(within, within - 1.0);
  return mix(ends.x, ends.y, within * within * (3.0 - 2.0 * within));
}

fn unitOr(vector: vec3f, otherwise: vec3f) -> vec3f {
  let size = length(vector);
  return select(otherwise, vector / max(size, 1e-12), size > 1e-12);
}

fn rotated(rotation: vec4f, vector: vec3f) -> vec3f {
  return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// The rotation `inner`, and then `outer`.
fn composed(outer: vec4f, inner: vec4f) -> vec4f {
  return vec4f(
    outer.w * inner.xyz + inner.w * outer.xyz + cross(outer.xyz, inner.xyz),
    outer.w * inner.w - dot(outer.xyz, inner.xyz),
  );
}

fn turnAbout(axis: vec3f, turns: f32) -> vec4f {
  return vec4f(axis * sineOf(0.5 * turns), cosineOf(0.5 * turns));
}

// The shortest rotation from +Y to a unit vector.
fn turnTowards(direction: vec3f) -> vec4f {
  if direction.y < -0.999999 { return vec4f(1.0, 0.0, 0.0, 0.0); }
  return normalize(vec4f(direction.z, 0.0, -direction.x, 1.0 + direction.y));
}
