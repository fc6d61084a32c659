// The probe grid and its atlas. A "place" is in metres from the first probe, so nothing solved depends on the camera.
// Optional: with no grid, `unit` is 0.

// False in a renderer that has not loaded bounced light, which leaves its code out of every shader that would read it.
override hasProbes = false;

// The most lights that show in traced reflections, and the most solids that rays can meet outside the world field.
const mostMirroredLamps = 8u;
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
  // The lights of traced reflections: position from the camera and range, intensity and radius, and beam.
  lampPositions: array<vec4f, mostMirroredLamps>,
  lampIntensities: array<vec4f, mostMirroredLamps>,
  lampBeams: array<vec4f, mostMirroredLamps>,
  // The solids that reach outside the world field.
  outer: array<vec4u, outerVectors>,
}

var<uniform> probeGrid: ProbeGrid;
// A tile for each probe.
var probeAtlas: texture_2d<f32>;

const atlasWidth = 1024u;
const tileWidth = 26u;
const tileHeight = 20u;
const tilesAcross = atlasWidth / tileWidth;
// A tile holds the planes that its probe sees, under them where the probe is, and beside them two maps of light.
const planeSide = 17u;
const homeTexel = vec2u(0u, planeSide);
const lightCorner = vec2u(planeSide, 0u);
const lightSide = 9u;
// After the probe's place come three maps, one for each axis, of how light changes across the surfaces that face the
// probe along it. Each has 3 × 3 places, `detailReach` spacings apart, and holds the stops gained for each normal.
const detailCorner = vec2u(1u, planeSide);
const detailSide = 3u;
const detailReach = 0.75;

fn tileOf(probe: u32) -> vec2u {
  return vec2u(probe % tilesAcross, probe / tilesAcross) * vec2u(tileWidth, tileHeight);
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

// The two axes that lie in a surface which faces along `axis`, then that one.
fn axesAcross(axis: u32) -> mat3x3f {
  let order = (vec3u(1u, 2u, 0u) + axis) % 3u;
  let each = vec3u(0u, 1u, 2u);
  return mat3x3f(vec3f(each == order.xxx), vec3f(each == order.yyy), vec3f(each == order.zzz));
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
