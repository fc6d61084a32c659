// Composes the solids' fields into the world field.
import package::bounce::grid::probeGrid;
import package::bounce::solid::{
  formOf, meshForm, meshSkin, noHit, outOfSlabs, ownField, partOf, scalePart, terrainForm,
};
import package::bounce::trace::{voxelCenter, voxelRun};

var fieldOut: texture_storage_3d<r32uint, write>;

// A lower bound on the metres to a solid. It is refined only if its box is within `matters`.
fn leastDistance(solid: u32, place: vec3f, matters: f32) -> f32 {
  let form = formOf(solid);
  let point = vec4f(place, 1.0) * form.toOwn;
  let scale = partOf(solid, scalePart).xyz;
  let toBox = outOfSlabs((abs(point) - form.halfExtents) * scale).w;
  if toBox > matters || form.kind == terrainForm { return toBox; }
  var own = ownField(form, point).w;
  // Far from a mesh its field may be a few parts in a hundred too large.
  if form.kind == meshForm {
    own = 0.9 * abs(own) - 2.0 * meshSkin - length(max(abs(point) - form.halfExtents, vec3f(0.0)));
  }
  return max(toBox, own * min(scale.x, min(scale.y, scale.z)));
}

// Solids come largest first, so a voxel that is too full loses its smallest.
@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) voxel: vec3u) {
  if any(voxel >= probeGrid.fieldCounts) { return; }
  // A solid touches the voxel if it comes within its corners, or as near to them as a probe keeps from solids.
  let touching = 0.87 * probeGrid.voxelSize + 0.15 * probeGrid.unit;
  var clearance = noHit;
  var count = 0u;
  for (var solid = 0u; solid < probeGrid.solidCount; solid++) {
    let distance = leastDistance(solid, voxelCenter(voxel), clearance);
    if distance > touching {
      clearance = min(clearance, distance);
    } else if count + 1u < voxelRun {
      count++;
      textureStore(fieldOut, vec3u(voxel.x * voxelRun + count, voxel.yz), vec4u(solid));
    }
  }
  textureStore(
    fieldOut,
    vec3u(voxel.x * voxelRun, voxel.yz),
    vec4u(bitcast<u32>(clearance) / voxelRun * voxelRun + count),
  );
}
