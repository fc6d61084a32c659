// The shade of particles: a map, seen from the sun, of their optical depth and the span that it lies in. Its texels
// grow with their distance from its middle, so that it holds a whole landscape.
// Optional: with no particle that casts a shadow, its side is 0.

struct SunMap {
  across: vec3f,
  side: u32,
  upward: vec3f,
  // Texels are twice as wide this many metres from the middle.
  doubling: f32,
  sunward: vec3f,
  // The most texels that a particle's radius may span.
  widest: f32,
  center: vec3f,
}

var<uniform> sunMap: SunMap;
// The optical depth; and how far the particles reach towards the sun and away from it, as `heightCode` gives them.
var<storage> sunDepths: array<vec4u>;

const doublings = 7.0;
const depthUnit = 4096.0;
const heightUnit = 64.0;
const furthestHeight = 65536.0;

fn heightCode(metres: f32) -> u32 {
  return u32(clamp(metres + furthestHeight, 0.0, 2.0 * furthestHeight) * heightUnit);
}

fn inSunSpace(position: vec3f) -> vec3f {
  return (position - sunMap.center) * mat3x3f(sunMap.across, sunMap.upward, sunMap.sunward);
}

fn sunTexelOf(metres: vec2f) -> vec2f {
  return (sign(metres) * log2(1.0 + abs(metres) / sunMap.doubling) / doublings + 1.0) * (0.5 * f32(sunMap.side));
}

fn metresOfSunTexel(texel: vec2f) -> vec2f {
  let place = 2.0 * texel / f32(sunMap.side) - 1.0;
  return sign(place) * sunMap.doubling * (exp2(abs(place) * doublings) - 1.0);
}

// The optical depth of the particles between a point and the sun.
fn particleDepth(position: vec3f) -> f32 {
  if sunMap.side == 0u { return 0.0; }
  let own = inSunSpace(position);
  let place = sunTexelOf(own.xy) - 0.5;
  if any(place < vec2f(0.0)) || any(place >= vec2f(f32(sunMap.side - 1u))) { return 0.0; }
  var depth = 0.0;
  for (var corner = 0u; corner < 4u; corner++) {
    let offset = vec2u(corner & 1u, corner >> 1u);
    let texel = vec2u(place) + offset;
    let stored = vec4f(sunDepths[texel.y * sunMap.side + texel.x]);
    let reach = stored.yz / heightUnit - furthestHeight;
    let tent = abs(vec2f(1u - offset) - fract(place));
    depth += tent.x * tent.y * stored.x * saturate((reach.x - own.z) / max(reach.x + reach.y, 0.02));
  }
  return depth / depthUnit;
}
