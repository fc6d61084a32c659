// The probe grid and its atlas. A "place" is in metres from the first probe, so nothing solved depends on the camera.
// Optional: with no grid, `unit` is 0.

// False in a renderer that has not loaded bounced light, which leaves its code out of every shader that would read it.
override hasProbes = false;

// The most lights that have a shadow map, and the most solids that rays can meet outside the world field.
const mostShadowedLamps = 8u;
const mostOuterSolids = 64u;
const outerVectors = mostOuterSolids / 4u;
// The probes' light has faded away this many spacings past the last of them.
const probeReach = 2.5;

struct ProbeGrid {
  // The first probe's position, relative to the camera.
  origin: vec3f,
  // The least spacing, which tolerances are measured in; 0 if there is no grid.
  unit: f32,
  spacing: vec3f,
  visibility: u32,
  counts: vec3u,
  solidCount: u32,
  fieldLow: vec3f,
  voxelSize: f32,
  fieldCounts: vec3u,
  outerCount: u32,
  lampCount: u32,
  lampSide: u32,
  lampRow: u32,
  // The lights that have a shadow map: position from the camera and range, intensity and radius, and beam.
  lampPositions: array<vec4f, mostShadowedLamps>,
  lampIntensities: array<vec4f, mostShadowedLamps>,
  lampBeams: array<vec4f, mostShadowedLamps>,
  // The solids that reach outside the world field.
  outer: array<vec4u, outerVectors>,
}

var<uniform> probeGrid: ProbeGrid;
// A tile for each probe, with the lamps' shadow maps below.
var probeAtlas: texture_2d<f32>;

const atlasWidth = 1024u;
const tileWidth = 26u;
const tileHeight = 20u;
const tilesAcross = atlasWidth / tileWidth;
const lampsAcross = 4u;
// A tile holds the planes that its probe sees, under them where the probe is, and beside them two maps of light.
const planeSide = 17u;
const homeTexel = vec2u(0u, planeSide);
const lightCorner = vec2u(planeSide, 0u);
const lightSide = 9u;

fn tileOf(probe: u32) -> vec2u {
  return vec2u(probe % tilesAcross, probe / tilesAcross) * vec2u(tileWidth, tileHeight);
}

fn lampCorner(lamp: u32) -> vec2u {
  return vec2u(lamp % lampsAcross, lamp / lampsAcross) * probeGrid.lampSide + vec2u(0u, probeGrid.lampRow);
}

fn probeIn(cell: vec3u) -> u32 {
  return (cell.z * probeGrid.counts.y + cell.y) * probeGrid.counts.x + cell.x;
}

fn cellOf(probe: u32) -> vec3u {
  let counts = probeGrid.counts;
  return vec3u(probe, probe / counts.x, probe / (counts.x * counts.y)) % counts;
}

// The place of a probe, then 1 if it is in open air, ½ inside a mesh or under terrain, and 0 if it is unused.
fn homeOf(cell: vec3u) -> vec4f {
  let home = textureLoad(probeAtlas, tileOf(probeIn(cell)) + homeTexel, 0);
  return vec4f((vec3f(cell) + home.xyz) * probeGrid.spacing, home.w);
}

fn mirrorSquare(point: vec2f) -> vec2f {
  return (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point >= vec2f(0.0));
}

// Maps are octahedral, with texels on their edges: the axes fall on texels, and filtering needs no border.
fn texelToward(direction: vec3f, side: u32) -> vec2f {
  let point = direction.xz / (dot(abs(direction), vec3f(1.0)) + 1e-20);
  return (select(mirrorSquare(point), point, direction.y >= 0.0) * 0.5 + 0.5) * f32(side - 1u);
}

// The direction that a texel stands for. It is not a unit vector.
fn headingOf(texel: vec2u, side: u32) -> vec3f {
  let point = vec2f(texel) * (2.0 / f32(side - 1u)) - 1.0;
  let height = 1.0 - abs(point.x) - abs(point.y);
  let across = select(mirrorSquare(point), point, height >= 0.0);
  return vec3f(across.x, height, across.y);
}
