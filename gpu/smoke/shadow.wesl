// The shade of clouds and of particles. Seen from the sun, clouds are binned in columns and rows, so that a point
// looks only at those that may be over it.
// Optional: with no smoke, it reaches nothing.
import package::core::maths::crossBox;
import package::core::samplers::clampSampler;
import package::smoke::sun_map::{particleDepth, sunMap};
import package::smoke::volume::{localOf, ownLightAtlas, passedOn, placeOf, volumes};

// The number of columns, and of rows.
const shadeBins = 32u;
// Each has this many vectors of four words, with a bit for each cloud.
const vectorsPerBin = 2u;
const binVectors = 2u * shadeBins * vectorsPerBin;

// An optical depth past which more smoke makes no difference that shows.
const deepShade = 16.0;

struct Shade {
  // From a position to its column and its row.
  columnOf: vec4f,
  rowOf: vec4f,
  // Whether smoke shades only other smoke, and not the scene.
  sparesScene: u32,
  words: u32,
  // The columns, and then the rows.
  bits: array<vec4u, binVectors>,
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

// The optical depth towards the sun, through all smoke but the cloud `except`.
fn depthToSun(position: vec3f, sunDirection: vec3f, except: u32) -> f32 {
  let bin = vec2f(dot(smokeShade.columnOf, vec4f(position, 1.0)), dot(smokeShade.rowOf, vec4f(position, 1.0)));
  var depth = min(particleDepth(position), deepShade);
  if any(bin <= vec2f(0.0)) || any(bin >= vec2f(f32(shadeBins))) { return depth; }
  let first = (vec2u(bin) + vec2u(0u, shadeBins)) * vectorsPerBin;
  for (var word = 0u; word < smokeShade.words; word++) {
    for (
      var bits = (smokeShade.bits[first.x + word / 4u] & smokeShade.bits[first.y + word / 4u])[word % 4u];
      bits != 0u && depth < deepShade;
      bits &= bits - 1u
    ) {
      let index = word * 32u + firstTrailingBit(bits);
      if index != except { depth += cloudDepth(index, position, sunDirection); }
    }
  }
  return min(depth, deepShade);
}

fn sunPastSmoke(position: vec3f, sunDirection: vec3f) -> f32 {
  if smokeShade.sparesScene != 0u || (smokeShade.words == 0u && sunMap.side == 0u) { return 1.0; }
  return passedOn(depthToSun(position, sunDirection, ~0u));
}
