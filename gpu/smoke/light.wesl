// Works out the light that reaches each voxel of a cloud, so that the march need only look it up.
import package::core::maths::{crossBox, directionAt, goldenTurns};
import package::core::samplers::clampSampler;
import package::shadows::cascades::sunInAir;
import package::sky::daylight::daylight;
import package::smoke::medium::outermost;
import package::smoke::shadow::depthToSun;
import package::smoke::volume::{
  Voxel, absorption, blockSide, formAtlas, isBehindWall, mediumAtlas, ownLightAtlas, passedOn, placeNear, placeOf,
  volumes, voxelOf,
};

var brickOut: texture_storage_3d<rgba16float, write>;

const skyRays = 6;
// A bounded depth keeps a shadow's edge from being dragged outward when it is interpolated.
const deepest = 10.0;

// Whether the march may look this voxel up.
fn nearMedium(voxel: Voxel, distance: f32) -> bool {
  return distance < volumes[voxel.index].relief * outermost + 1.8 * volumes[voxel.index].voxel;
}

@compute @workgroup_size(blockSide, blockSide, blockSide)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
  let voxel = voxelOf(group.x, within);
  let index = voxel.index;
  let side = volumes[index].voxel;
  let sun = daylight.sunDirection;
  let form = textureLoad(formAtlas, voxel.texel, 0);
  var start = voxel.local;
  var light = vec4f(0.0, 1.0, 0.0, 0.0);
  if nearMedium(voxel, form.x) {
    var rise = vec3f(0.0);
    for (var axis = 0; axis < 3; axis++) {
      let aside = 0.7 * side * vec3f(vec3i(axis) == vec3i(0, 1, 2));
      rise += aside * (
        textureSampleLevel(formAtlas, clampSampler, placeNear(index, start + aside), 0.0).x
          - textureSampleLevel(formAtlas, clampSampler, placeNear(index, start - aside), 0.0).x
      );
    }
    let normal = rise / (length(rise) + 0.1 * side * side);
    // Only the skin of thick smoke is seen, and voxels just under it must not darken it.
    start += normal * clamp(0.07 - form.x, 0.0, 0.14);
    var sky = vec2f(0.0);
    for (var ray = 0; ray < skyRays; ray++) {
      let direction = directionAt(f32(ray) * goldenTurns, 0.92 - 0.33 * f32(ray));
      // Light is scattered onward too, so smoke hides the sky and the fire less than its extinction says.
      var clearness = 1.0;
      for (var distance = 0.17; distance < 1.0; distance *= 2.2) {
        let medium = textureSampleLevel(mediumAtlas, clampSampler, placeNear(index, start + direction * distance), 0.0);
        let passed = exp(-0.24 * medium.x * distance);
        light.z += clearness * (1.0 - passed) * medium.y / f32(skyRays);
        clearness *= passed;
      }
      sky += vec2f(clearness, 1.0) * (1.1 + direction.y);
    }
    light.y = sky.x / sky.y;
    light.w = dot(normal, sun);
  }
  let step = select(1.5 * side, min(1.5 * side, volumes[index].spacing), volumes[index].spacing > 0.0);
  start = clamp(start, volumes[index].low, volumes[index].high);
  let exit = crossBox(start, sun, volumes[index].low, volumes[index].high).y;
  let place = placeOf(index, start);
  let onward = sun * volumes[index].perLength;
  for (
    var distance = 0.04 + 0.5 * step;
    distance < min(exit, 100.0 * step) && light.x < 2.0 * deepest;
    distance += step
  ) {
    let ahead = place + onward * distance;
    if !isBehindWall(index, ahead) { light.x += textureSampleLevel(mediumAtlas, clampSampler, ahead, 0.0).x * step; }
    else if textureSampleLevel(formAtlas, clampSampler, ahead, 0.0).x < volumes[index].spacing {
      // A wall shades this voxel already, and its smoke must not darken the other side of that.
      light.x = 0.0;
      break;
    }
  }
  light.x = deepest * tanh(min(light.x / deepest, 2.0));
  textureStore(brickOut, voxel.texel, light);
}

// Adds the shade of other smoke and that of solids, and leaves the share of the sun in place of its optical depth.
@compute @workgroup_size(blockSide, blockSide, blockSide)
fn combine(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
  let voxel = voxelOf(group.x, within);
  let index = voxel.index;
  var light = textureLoad(ownLightAtlas, voxel.texel, 0);
  var sunlit = 1.0;
  if nearMedium(voxel, textureLoad(formAtlas, voxel.texel, 0).x) {
    // The point is lifted, or voxels just under the ground would darken the dust that lies on it.
    let floor = volumes[index].foot.y + dot(volumes[index].slope, voxel.local.xz - volumes[index].foot.xz);
    let position = volumes[index].head
      + vec3f(voxel.local.x, max(voxel.local.y, floor + volumes[index].voxel), voxel.local.z) / volumes[index].scale;
    light.x += depthToSun(position, daylight.sunDirection, index);
    sunlit = sunInAir(position);
  }
  textureStore(brickOut, voxel.texel, vec4f(sunlit * passedOn(light.x * absorption(index)), light.yzw));
}
