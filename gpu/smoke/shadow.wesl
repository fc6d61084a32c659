// The shade of clouds, and of the plumes of fires. Seen from the sun they are binned in columns and rows, so that a
// point looks only at those that may be over it.
// Optional: with no smoke, it reaches nothing.
import package::core::maths::crossBox;
import package::core::samplers::clampSampler;
import package::noise::noise::billow;
import package::smoke::volume::{localOf, ownLightAtlas, passedOn, placeOf, volumes};

// The number of columns, and of rows.
const shadeBins = 32u;
// Each has this many vectors of four words, with a bit for each cloud and then for each plume.
const vectorsPerBin = 3u;
const binVectors = 2u * shadeBins * vectorsPerBin;
const plumeKnots = 4u;
const mostPlumes = 64u;
const plumeVectors = mostPlumes * (plumeKnots + 2u);

// An optical depth past which more smoke makes no difference that shows.
const deepShade = 16.0;

struct Shade {
  // From a position to its column and its row.
  columnOf: vec4f,
  rowOf: vec4f,
  // Whether smoke shades the scene, as well as other smoke.
  reachesScene: u32,
  firstPlume: u32,
  words: u32,
  // The columns, and then the rows.
  bits: array<vec4u, binVectors>,
  // For each plume, the position and radius of its knots; then their optical depths; then their places in the noise.
  plumes: array<vec4f, plumeVectors>,
}

var<uniform> smokeShade: Shade;

// Where the ray to the sun enters a cloud's box, the brick holds the depth of the rest.
fn cloudDepth(index: u32, position: vec3f, sunDirection: vec3f) -> f32 {
  let local = localOf(index, position);
  let span = crossBox(local, sunDirection, volumes[index].low, volumes[index].high);
  if span.y <= max(span.x, 0.0) { return 0.0; }
  return textureSampleLevel(
    ownLightAtlas,
    clampSampler,
    placeOf(index, local + sunDirection * max(span.x, 0.0)),
    0.0,
  ).x;
}

// A plume is a bent tube, with billows that climb it.
fn plumeDepth(plume: u32, position: vec3f, sunDirection: vec3f) -> f32 {
  let first = plume * (plumeKnots + 2u);
  // The way from the point to the nearest of its axis, in radii, and how many knots up that is.
  var nearest = vec4f(1e3);
  var towards = 0.0;
  for (var knot = 0u; knot < plumeKnots - 1u; knot++) {
    let start = smokeShade.plumes[first + knot] - vec4f(position, 0.0);
    let axis = smokeShade.plumes[first + knot + 1u] - smokeShade.plumes[first + knot];
    let across = axis.xyz - sunDirection * dot(axis.xyz, sunDirection);
    let share = saturate(-dot(start.xyz, across) / (dot(across, across) + 1e-9));
    let offset = (start.xyz + axis.xyz * share) / (start.w + axis.w * share);
    let aside = offset - sunDirection * dot(offset, sunDirection);
    if dot(aside, aside) < dot(nearest.xyz, nearest.xyz) {
      nearest = vec4f(aside, f32(knot) + share);
      towards = dot(offset, sunDirection);
    }
  }
  let body = 1.0 - dot(nearest.xyz, nearest.xyz);
  if body <= 0.0 { return 0.0; }
  let weights = saturate(1.0 - abs(nearest.w - vec4f(0.0, 1.0, 2.0, 3.0)));
  let billows = billow(
    1.3 * nearest.xyz + dot(weights, smokeShade.plumes[first + plumeKnots + 1u]) * vec3f(0.3, 0.4, 0.87)
  ).x;
  return dot(weights, smokeShade.plumes[first + plumeKnots]) * body * saturate(1.3 * body + 1.1 * (billows - 0.8))
    * saturate(0.5 + 0.7 * towards);
}

// The optical depth towards the sun, through all smoke but the cloud `except`.
fn depthToSun(position: vec3f, sunDirection: vec3f, except: u32) -> f32 {
  let bin = vec2f(dot(smokeShade.columnOf, vec4f(position, 1.0)), dot(smokeShade.rowOf, vec4f(position, 1.0)));
  if any(bin <= vec2f(0.0)) || any(bin >= vec2f(f32(shadeBins))) { return 0.0; }
  let first = (vec2u(bin) + vec2u(0u, shadeBins)) * vectorsPerBin;
  var depth = 0.0;
  for (var word = 0u; word < smokeShade.words; word++) {
    for (
      var bits = (smokeShade.bits[first.x + word / 4u] & smokeShade.bits[first.y + word / 4u])[word % 4u];
      bits != 0u && depth < deepShade;
      bits &= bits - 1u
    ) {
      let index = word * 32u + firstTrailingBit(bits);
      if index >= smokeShade.firstPlume { depth += plumeDepth(index - smokeShade.firstPlume, position, sunDirection); }
      else if index != except { depth += cloudDepth(index, position, sunDirection); }
    }
  }
  return min(depth, deepShade);
}

fn sunPastSmoke(position: vec3f, sunDirection: vec3f) -> f32 {
  if smokeShade.reachesScene == 0u { return 1.0; }
  return passedOn(depthToSun(position, sunDirection, ~0u));
}
