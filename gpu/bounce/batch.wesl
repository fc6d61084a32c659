// What the passes of a refresh share.
import package::bounce::grid::probeGrid;

struct Refresh {
  firstProbe: u32,
  probeCount: u32,
  // Where this bounce's maps of light are in a probe's tile, and the texels along their side.
  corner: vec2u,
  side: u32,
  // Each texel's rays are summed in this many parts, so that a small grid still fills the GPU.
  parts: u32,
  // Where this bounce's texels start among those that a probe keeps; and the share of them that stays.
  firstKept: u32,
  kept: f32,
  lampCount: u32,
  sampleCount: u32,
}

// The surface that a ray met, relative to its probe. For a ray that escaped, this is the opening that it left by; if
// there is none, `plane` is zero and `offset` is only the ray's direction.
struct Surfel {
  offset: vec3f,
  escaped: u32,
  plane: vec3f,
}

// A point of something that glows, standing for `area` square metres of it.
struct GlowSample {
  place: vec3f,
  area: f32,
  normal: vec3f,
  lift: f32,
  radiance: vec3f,
}

var<uniform> refresh: Refresh;
var<storage, read_write> surfels: array<Surfel>;
var<storage, read_write> rayRadiance: array<vec3f>;
var<storage> glowSamples: array<GlowSample>;
// For each probe, how much of each sample counts for it.
var<storage, read_write> glowWeights: array<f32>;

// There are as many samples of glowing things as rays, or none.
const rayCount = 256u;

fn refreshedProbe(turn: u32) -> u32 {
  return (refresh.firstProbe + turn) % (probeGrid.counts.x * probeGrid.counts.y * probeGrid.counts.z);
}
