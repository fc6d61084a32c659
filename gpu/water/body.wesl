// Bodies of water. Positions are relative to the camera, and so are phases; `records.ts` explains the lists.
// Optional: with no water in view, the count is 0.
import package::core::maths::crossBox;
import package::core::view::Ray;

// Metres a second squared, for the speed of waves and the flight of spray.
const gravity = 9.81;
const lensCount = 10u;
// Four waves share this many rows of `waves`.
const rowsPerFourWaves = 8u;
// The same for `breakers`.
const rowsPerFourBreakers = 5u;
const cascadeCount = 5u;

// False in the pipelines for frames that have no sea, surf or wake, which leaves their code out.
override hasRoughWater = false;

// The `Surf` of components/water. Its depth is 0 for a body that has none.
struct Surf {
  direction: vec2f,
  angularFrequency: f32,
  runUp: f32,
  depth: f32,
}

struct Water {
  center: vec3f,
  // In metres. An ocean is a very large rectangle round the camera.
  depth: f32,
  // The body's own X axis, as X and Z in the world.
  axis: vec2f,
  halfExtents: vec2f,
  extinction: vec3f,
  // No water is above this, in metres over `center`.
  crest: f32,
  scattering: vec3f,
  scatteringAnisotropy: f32,
  foamColor: vec3f,
  indexOfRefraction: f32,
  // Detail is finest in the mesh at this point, and beyond `meshReach` from it the surface is a plane.
  focus: vec3f,
  meshReach: f32,
  // A flowing body's cells, and where they are in its maps; zeros for any other.
  gridSize: vec2f,
  gridCorner: vec2f,
  driftCycles: vec2f,
  edgeFadeDistance: f32,
  roughness: f32,
  shorelineFoamDepth: f32,
  crestFoamStrength: f32,
  crestFoamThreshold: f32,
  // The `foamStrength` of its flow, or 0 if it does not flow.
  foamStrength: f32,
  causticStrength: f32,
  causticScale: f32,
  shorelineFadeDepth: f32,
  // Still water deeper than this leaves every wave as it is.
  shoalDepth: f32,
  // The most that waves, rings and wakes lift the surface.
  waveHeight: f32,
  waveRows: u32,
  ringCount: u32,
  id: u32,
  // Whether all of the near plane is known to be over its surface.
  isUnderLens: u32,
  // The first and the end of its rows in `waterRows`.
  shoreRows: vec2u,
  wakeRows: vec2u,
  // The members of its `Surf`.
  surfDirection: vec2f,
  surfFrequency: f32,
  runUp: f32,
  surfDepth: f32,
  // The wind's velocity. From here to `breakers`, all is zeros for a body that is not a wind's sea.
  wind: vec2f,
  // The share of it that is white, and the standard deviations of compression at which a crest breaks.
  whitecapCover: f32,
  whitecapThreshold: f32,
  // The seconds between two of the times at which crests are looked at, and the share of that since the last.
  lag: f32,
  sinceLag: f32,
  breakerRows: u32,
  // Its first layer in `cascadeMap`.
  firstCascade: u32,
  // For each cascade: the place of the camera in its tile, tiles in a metre, and its root mean square slope.
  cascades: array<vec4f, cascadeCount>,
  breakers: array<vec4f, 30>,
  waves: array<vec4f, 128>,
  rings: array<vec4f, 48>,
  patterns: array<vec4f, 30>,
  lenses: array<vec4f, lensCount>,
}

struct Waters {
  count: u32,
  bedCount: u32,
  dryCount: u32,
  reflectionSteps: u32,
  refractionSteps: u32,
  reflectionDistance: f32,
  underwaterView: u32,
}

var<storage> waters: array<Water>;
var<uniform> waterList: Waters;
// Lists of any length, which surf.wesl and wakes.wesl describe.
var<storage> waterRows: array<vec4f>;

// Returns `count` in a way that the driver cannot work out in advance. This stops it from unrolling a large loop, which
// would make the shader that many times slower to compile.
fn dynamicCount(count: u32) -> u32 {
  return count * min(waterList.count, 1u);
}

fn surfOf(body: u32) -> Surf {
  return Surf(waters[body].surfDirection, waters[body].surfFrequency, waters[body].runUp, waters[body].surfDepth);
}

fn isSea(body: u32) -> bool {
  return hasRoughWater && waters[body].lag > 0.0;
}

// Turns a vector from the world's X and Z to the body's own.
fn turnedInto(body: u32, vector: vec2f) -> vec2f {
  let axis = waters[body].axis;
  return vec2f(dot(vector, axis), vector.y * axis.x - vector.x * axis.y);
}

fn turnedFrom(body: u32, vector: vec2f) -> vec2f {
  let axis = waters[body].axis;
  return axis * vector.x + vec2f(-axis.y, axis.x) * vector.y;
}

// The metres by which a place is inside the body's edges, along the body's own X and Z.
fn roomIn(body: u32, place: vec2f) -> vec2f {
  return waters[body].halfExtents - abs(turnedInto(body, place - waters[body].center.xz));
}

fn isOver(body: u32, place: vec2f) -> bool {
  return all(roomIn(body, place) >= vec2f(0.0));
}

// Where a ray enters and leaves the box that holds the body.
fn spanIn(body: u32, ray: Ray) -> vec2f {
  let start = turnedInto(body, ray.origin.xz - waters[body].center.xz);
  let heading = turnedInto(body, ray.direction.xz);
  let half = waters[body].halfExtents;
  let origin = vec3f(start.x, ray.origin.y - waters[body].center.y, start.y);
  return crossBox(
    origin,
    vec3f(heading.x, ray.direction.y, heading.y),
    vec3f(-half.x, -waters[body].depth, -half.y),
    vec3f(half.x, waters[body].crest, half.y),
  );
}
