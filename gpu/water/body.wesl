// Bodies of water. Positions are relative to the camera, and so are phases; `records.ts` explains the lists.
import package::common::maths::crossBox;
import package::common::view::Ray;

struct Water {
  center: vec3f,
  // Metres. An ocean is a very large rectangle round the camera.
  depth: f32,
  // Its own X axis.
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
  // Its flow's.
  foamStrength: f32,
  causticStrength: f32,
  causticScale: f32,
  shorelineFadeDepth: f32,
  // Still water deeper than this leaves every wave as it is.
  shoalDepth: f32,
  waveRows: u32,
  ringCount: u32,
  id: u32,
  waves: array<vec4f, 56>,
  rings: array<vec4f, 48>,
  patterns: array<vec4f, 24>,
  lenses: array<vec4f, 10>,
}

struct Waters {
  count: u32,
  bedCount: u32,
  dryCount: u32,
  reflectionSteps: u32,
  reflectionDistance: f32,
  underwaterView: u32,
  hasMist: u32,
  hasOffscreen: u32,
}

var<storage> waters: array<Water>;
var<uniform> waterList: Waters;

// `count`, in a form that the driver cannot know. A large loop that it unrolled would take that much longer to compile.
fn opaqueCount(count: u32) -> u32 {
  return count * min(waterList.count, 1u);
}

// From the world's X and Z to its own.
fn turnedInto(body: u32, vector: vec2f) -> vec2f {
  let axis = waters[body].axis;
  return vec2f(dot(vector, axis), vector.y * axis.x - vector.x * axis.y);
}

fn turnedFrom(body: u32, vector: vec2f) -> vec2f {
  let axis = waters[body].axis;
  return axis * vector.x + vec2f(-axis.y, axis.x) * vector.y;
}

// Metres inside its edges along its own X and Z.
fn roomIn(body: u32, place: vec2f) -> vec2f {
  return waters[body].halfExtents - abs(turnedInto(body, place - waters[body].center.xz));
}

fn isOver(body: u32, place: vec2f) -> bool {
  return all(roomIn(body, place) >= vec2f(0.0));
}

// Where a ray enters and leaves the box that holds it.
fn spanIn(body: u32, ray: Ray) -> vec2f {
  let start = turnedInto(body, ray.origin.xz - waters[body].center.xz);
  let heading = turnedInto(body, ray.direction.xz);
  let half = waters[body].halfExtents;
  let origin = vec3f(start.x, ray.origin.y - waters[body].center.y, start.y);
  return crossBox(origin, vec3f(heading.x, ray.direction.y, heading.y), vec3f(-half.x, -waters[body].depth, -half.y), vec3f(half.x, waters[body].crest, half.y));
}
