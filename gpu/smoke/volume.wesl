// Clouds of fire and smoke. Each has a brick in several atlases: its coarse form, its medium, and its light.
// `cloud.ts` explains the units of a cloud's own space.
import package::common::maths::crossBox;
import package::sky::daylight::clampSampler;

struct Volume {
  // A sphere round it, relative to the camera.
  center: vec3f,
  reach: f32,
  origin: vec3f,
  size: f32,
  low: vec3f,
  radius: f32,
  high: vec3f,
  rise: f32,
  // Where in the noise its billows are.
  grain: vec3f,
  time: f32,
  smokeColor: vec3f,
  life: f32,
  dustColor: vec3f,
  // Between samples, in its own units.
  step: f32,
  foot: vec3f,
  skirt: f32,
  // The pixels that it may cover.
  area: vec4f,
  slope: vec2f,
  spikes: f32,
  // 0 for spray.
  burns: f32,
  relief: f32,
  softness: f32,
  extinction: f32,
  roll: f32,
  // Which brick of an atlas is its own.
  brick: vec3f,
  tearing: f32,
  // One over the sides of its box.
  perLength: vec3f,
  boiling: f32,
  seed: u32,
  id: u32,
}

struct Volumes {
  // The share of each side of an atlas that a brick takes.
  brickShare: vec3f,
  count: u32,
  // Those that shade the scene: all or none.
  shading: u32,
}

var<storage> volumes: array<Volume>;
var<uniform> volumeList: Volumes;
// Distance to the cloud's smooth surface, heat, the share that is dust, and density.
var formAtlas: texture_3d<f32>;
// Extinction, the red of the fire's radiance, its green over that, and the share that is dust.
var mediumAtlas: texture_3d<f32>;
// Optical depth towards the sun through this cloud alone, the share of the sky in sight, and the glow of its fire.
var ownLightAtlas: texture_3d<f32>;

const formSide = 48u;
const lightSide = 32u;

fn brickOf(index: u32) -> vec3u {
  return vec3u(volumes[index].brick);
}

// From 0 to 1 across the cloud's box.
fn boxShare(index: u32, local: vec3f) -> vec3f {
  return (local - volumes[index].low) * volumes[index].perLength;
}

// Kept half a texel inside the brick, so that its neighbours do not bleed in.
fn atlasPlace(index: u32, share: vec3f, side: u32) -> vec3f {
  let margin = 0.5 / f32(side);
  return (volumes[index].brick + clamp(share, vec3f(margin), vec3f(1.0 - margin))) * volumeList.brickShare;
}

fn formAt(index: u32, local: vec3f) -> vec4f {
  return textureSampleLevel(formAtlas, clampSampler, atlasPlace(index, boxShare(index, local), formSide), 0.0);
}

// Through every cloud but `except`. Where the ray to the sun enters a box, the brick holds the depth of the rest.
fn depthToSun(position: vec3f, sunDirection: vec3f, except: u32, count: u32) -> f32 {
  var depth = 0.0;
  for (var index = 0u; index < count; index++) {
    let offset = volumes[index].center - position;
    let aside = offset - sunDirection * max(dot(offset, sunDirection), 0.0);
    if dot(aside, aside) > volumes[index].reach * volumes[index].reach || index == except { continue; }
    let local = (position - volumes[index].origin) / volumes[index].size;
    let span = crossBox(local, sunDirection, volumes[index].low, volumes[index].high);
    if span.y <= max(span.x, 0.0) { continue; }
    let share = boxShare(index, local + sunDirection * max(span.x, 0.0));
    depth += textureSampleLevel(ownLightAtlas, clampSampler, atlasPlace(index, share, lightSide), 0.0).x;
  }
  return depth;
}

// Some light is scattered onward, not stopped, so deep shade is a little lighter than Beer's law gives.
fn passedOn(depth: f32) -> f32 {
  return 0.86 * exp(-depth) + 0.14 * exp(-0.18 * depth);
}

fn sunThroughSmoke(position: vec3f, sunDirection: vec3f) -> f32 {
  return passedOn(depthToSun(position, sunDirection, ~0u, volumeList.shading));
}
