// Works out, on a coarse grid, the light that reaches each part of a cloud, so that the march need only look it up.
import package::common::maths::{crossBox, directionAt};
import package::effects::heat::flameRadiance;
import package::shadows::cascades::sunInAir;
import package::sky::daylight::{clampSampler, daylight};
import package::smoke::medium::{billowsAt, characterOf, extinctionAt, heatAt, insideness, outermost};
import package::smoke::volume::{atlasPlace, boxShare, brickOf, depthToSun, formAt, lightSide, mediumAtlas, ownLightAtlas, volumeList, volumes};

var brickOut: texture_storage_3d<rgba16float, write>;

const sunSteps = 14;
const skyRays = 6;

struct Voxel {
  index: u32,
  local: vec3f,
  texel: vec3u,
}

fn voxelOf(invocation: vec3u) -> Voxel {
  let index = invocation.z / lightSide;
  let voxel = invocation % lightSide;
  return Voxel(index, mix(volumes[index].low, volumes[index].high, (vec3f(voxel) + 0.5) / f32(lightSide)), brickOf(index) * lightSide + voxel);
}

// Whether the march may look this voxel up; it reads a little way towards the sun.
fn nearMedium(voxel: Voxel) -> bool {
  let diagonal = length(volumes[voxel.index].high - volumes[voxel.index].low) / f32(lightSide);
  return formAt(voxel.index, voxel.local).x < characterOf(voxel.index).relief * (outermost + 0.5) + diagonal;
}

@compute @workgroup_size(4, 4, 4)
fn measure(@builtin(global_invocation_id) invocation: vec3u) {
  let voxel = voxelOf(invocation);
  var character = characterOf(voxel.index);
  let form = formAt(voxel.index, voxel.local);
  var found = vec4f(0.0, 0.0, 0.2, form.z);
  if form.x < character.relief * outermost {
    // A hard edge would alias on this grid, and shadows would crawl as the cloud grows.
    character.softness += 0.22;
    let billows = billowsAt(voxel.index, voxel.local, form.z);
    let inside = insideness(character, form, billows.height);
    let fire = flameRadiance(min(heatAt(form, inside, billows.height, billows.blotch), 1.3));
    found = vec4f(extinctionAt(character, form, inside), fire.r, (fire.g + 0.002) / (fire.r + 0.01), form.z);
  }
  textureStore(brickOut, voxel.texel, found);
}

fn measured(index: u32, local: vec3f) -> vec2f {
  return textureSampleLevel(mediumAtlas, clampSampler, atlasPlace(index, boxShare(index, local), lightSide), 0.0).xy;
}

@compute @workgroup_size(4, 4, 4)
fn gather(@builtin(global_invocation_id) invocation: vec3u) {
  let voxel = voxelOf(invocation);
  let index = voxel.index;
  let step = crossBox(voxel.local, daylight.sunDirection, volumes[index].low, volumes[index].high).y / f32(sunSteps);
  var sunDepth = 0.0;
  for (var number = 0; number < sunSteps; number++) {
    sunDepth += measured(index, voxel.local + daylight.sunDirection * step * (f32(number) + 0.5)).x * step;
  }
  var sky = vec2f(0.0, 1e-6);
  var glow = 0.0;
  if nearMedium(voxel) {
    let radius = volumes[index].radius;
    for (var ray = 0; ray < skyRays; ray++) {
      let direction = directionAt(f32(ray) * 0.618034, 0.92 - 0.33 * f32(ray));
      // Light is scattered onward too, so smoke hides the sky and the fire less than its extinction says.
      var clearness = 1.0;
      for (var distance = 0.17; distance < 1.0; distance *= 2.2) {
        let medium = measured(index, voxel.local + direction * radius * distance);
        let passed = exp(-0.3 * medium.x * radius * distance * 0.8);
        glow += clearness * (1.0 - passed) * medium.y;
        clearness *= passed;
      }
      sky += vec2f(clearness, 1.0) * (1.1 + direction.y);
    }
  }
  // A bounded depth keeps a shadow's edge from being dragged outward when it is interpolated.
  textureStore(brickOut, voxel.texel, vec4f(12.0 * tanh(min(sunDepth / 12.0, 8.0)), sky.x / sky.y, glow / f32(skyRays), 0.0));
}

// Adds the shade of other clouds, and that of solids.
@compute @workgroup_size(4, 4, 4)
fn combine(@builtin(global_invocation_id) invocation: vec3u) {
  let voxel = voxelOf(invocation);
  var light = textureLoad(ownLightAtlas, voxel.texel, 0);
  light.w = 1.0;
  if nearMedium(voxel) {
    let position = volumes[voxel.index].origin + voxel.local * volumes[voxel.index].size;
    light.x += depthToSun(position, daylight.sunDirection, voxel.index, volumeList.count);
    // Lifted, or voxels just under the ground would darken the dust that lies on it.
    let lift = (volumes[voxel.index].high.y - volumes[voxel.index].low.y) / f32(lightSide);
    let floor = volumes[voxel.index].foot.y + dot(volumes[voxel.index].slope, voxel.local.xz - volumes[voxel.index].foot.xz);
    light.w = sunInAir(position + vec3f(0.0, max(floor + lift - voxel.local.y, 0.0) * volumes[voxel.index].size, 0.0));
  }
  textureStore(brickOut, voxel.texel, light);
}
