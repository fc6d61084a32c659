// Clouds of fire and smoke. Each has a brick of cubic voxels at the same place in several atlases. In a cloud's own
// space its head is at the origin and has a radius of 1.
// Optional: with no clouds, their count is 0.
import package::core::samplers::clampSampler;
import package::effects::heat::flameRadiance;
import package::queries::effects::kernel::lobes::Outline;

// Voxels along a side of a block, which is one workgroup's share of a brick.
const blockSide = 4u;
const fireStops = 16u;
const heatStep = 0.12;

struct Volume {
  // Relative to the camera.
  head: vec3f,
  // The cloud's own units of length in a metre.
  scale: f32,
  low: vec3f,
  // `structureOf` in queries/clouds/outline.ts explains these three, and `boiling`, `wisps`, `roll` and `tearing`.
  relief: f32,
  high: vec3f,
  softness: f32,
  // Where its head is in the atlases, and the share of them that a unit of length spans.
  headPlace: vec3f,
  extinction: f32,
  perLength: vec3f,
  // The longest stride through it.
  step: f32,
  // Where in the noise its billows are.
  grain: vec3f,
  boiling: f32,
  smokeColor: vec3f,
  wisps: f32,
  dustColor: vec3f,
  // 1 for fire and smoke, and 0 for spray.
  burns: f32,
  // The pixels that it may cover.
  area: vec4f,
  foot: vec3f,
  skirt: f32,
  slope: vec2f,
  spikes: f32,
  time: f32,
  // Its brick: the first texel, and its sides in blocks, which are numbered through all the bricks.
  corner: vec3u,
  firstBlock: u32,
  blocks: vec3u,
  voxel: f32,
  firstVoxel: vec3f,
  life: f32,
  roll: f32,
  tearing: f32,
  seed: u32,
  id: u32,
  // Multiplies the heat of its fire.
  heat: f32,
  hasOwnFire: u32,
  // 1 for a screen, which has no lobes.
  isScreen: u32,
  // The spacing of its spaces, which is 0 in the open. queries/clouds/confine.ts explains the rest.
  spacing: f32,
  lift: f32,
  sag: f32,
  steering: f32,
  blend: f32,
  // The first of its two stages and of its holes, and how many holes it has.
  firstStage: u32,
  firstHole: u32,
  holeCount: u32,
  // If it has its own, the radiance of its fire at even steps of heat.
  fire: array<vec4f, fireStops>,
}

struct Volumes {
  count: u32,
}

var<storage> volumes: array<Volume>;
var<uniform> volumeList: Volumes;
// Distance to the cloud's smooth surface, heat (below 0 in flung earth), the share that is dust, and density.
var formAtlas: texture_3d<f32>;
// Extinction, the fire's radiance in its brightest channel, its heat, and the share that is dust.
var mediumAtlas: texture_3d<f32>;
// Optical depth towards the sun through this cloud alone, the share of the sky in sight, the glow of its fire, and
// the cosine between its smooth surface and the sun.
var ownLightAtlas: texture_3d<f32>;
// For a cloud among solids, the signed distance to the wall that ends it: it has no smoke where that is over 0.
var wallAtlas: texture_3d<f32>;

fn outlineOf(index: u32) -> Outline {
  let cloud = volumes[index];
  return Outline(cloud.foot, cloud.spikes, cloud.time, cloud.life, cloud.seed, cloud.heat, cloud.burns);
}

fn isBehindWall(index: u32, place: vec3f) -> bool {
  return volumes[index].spacing > 0.0 && textureSampleLevel(wallAtlas, clampSampler, place, 0.0).x > 0.0;
}

fn fireOf(index: u32, heat: f32) -> vec3f {
  if volumes[index].hasOwnFire == 0u { return flameRadiance(heat); }
  let place = clamp(heat / heatStep, 0.0, f32(fireStops) - 1.001);
  return mix(volumes[index].fire[u32(place)], volumes[index].fire[u32(place) + 1u], fract(place)).rgb;
}

// The colour of that fire, with 1 in its brightest channel.
fn fireHue(index: u32, heat: f32) -> vec3f {
  let fire = fireOf(index, heat) + 1e-6;
  return fire / max(fire.r, max(fire.g, fire.b));
}

// The colour of the light that it casts in its own smoke.
fn glowHue(index: u32) -> vec3f {
  if volumes[index].hasOwnFire == 0u { return vec3f(1.0, 0.3, 0.06); }
  return fireHue(index, 0.9);
}

fn localOf(index: u32, position: vec3f) -> vec3f {
  return (position - volumes[index].head) * volumes[index].scale;
}

// Where a point within a cloud's box is in the atlases.
fn placeOf(index: u32, local: vec3f) -> vec3f {
  return volumes[index].headPlace + local * volumes[index].perLength;
}

// The same for any point. One outside the box is clamped to it, so that another cloud's brick is never read.
fn placeNear(index: u32, local: vec3f) -> vec3f {
  return placeOf(index, clamp(local, volumes[index].low, volumes[index].high));
}

struct Voxel {
  index: u32,
  local: vec3f,
  texel: vec3u,
}

fn voxelOf(number: u32, within: vec3u) -> Voxel {
  var range = vec2u(0u, volumeList.count);
  while range.y - range.x > 1u {
    let middle = (range.x + range.y) / 2u;
    range = select(vec2u(range.x, middle), vec2u(middle, range.y), volumes[middle].firstBlock <= number);
  }
  let index = range.x;
  let blocks = volumes[index].blocks;
  let own = number - volumes[index].firstBlock;
  let cell = vec3u(own % blocks.x, own / blocks.x % blocks.y, own / (blocks.x * blocks.y)) * blockSide + within;
  return Voxel(index, volumes[index].firstVoxel + vec3f(cell) * volumes[index].voxel, volumes[index].corner + cell);
}

// The share of its own optical depth that darkens a cloud. Spray absorbs nothing, so light goes far into it.
fn absorption(index: u32) -> f32 {
  return mix(0.2, 0.5, volumes[index].burns);
}

// Some light is scattered onward, not stopped, so deep shade is a little lighter than Beer's law gives.
fn passedOn(depth: f32) -> f32 {
  return 0.86 * exp(-depth) + 0.14 * exp(-0.18 * depth);
}
