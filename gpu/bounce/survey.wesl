// Moves probes out of solids, and maps the planes that each probe sees.
import package::bounce::batch::{refresh, refreshedProbe};
import package::bounce::grid::{cellOf, headingOf, homeTexel, planeSide, probeGrid, tileOf};
import package::bounce::solid::{albedoPart, fieldOf, formOf, meshForm, noHit, partOf};
import package::bounce::trace::{planeOf, sightRay, surfaceHitBy, trace, voxelAt, voxelEntry, voxelRun};

// How far each probe has moved, in spacings, and its state as `homeOf` gives it.
var<storage, read_write> homes: array<vec4f>;
var atlasOut: texture_storage_2d<rgba16float, write>;

// The clearance that a probe wants from solids, and the furthest that it moves to get it, in probe spacings.
const wantedClearance = 0.15;
const furthestMove = 0.45;
const mostMoves = 5;

@compute @workgroup_size(32)
fn relocate(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x >= refresh.probeCount { return; }
  let probe = refreshedProbe(invocation.x);
  let cell = vec3f(cellOf(probe));
  let room = wantedClearance * probeGrid.unit;
  var moved = vec3f(0.0);
  for (var turn = 0; turn <= mostMoves; turn++) {
    let place = (cell + moved) * probeGrid.spacing;
    let voxel = voxelAt(place);
    var nearest = vec4f(0.0, 0.0, 0.0, noHit);
    var state = 1.0;
    for (var entry = voxelEntry(voxel, 0u) % voxelRun; entry > 0u; entry--) {
      let form = formOf(voxelEntry(voxel, entry));
      var found = fieldOf(form, place);
      if form.kind >= meshForm {
        if any(abs(vec4f(place, 1.0) * form.toOwn) > form.halfExtents) { continue; }
        // Deep in a mesh or under terrain there may be a room, so the probe stays in use.
        if found.w < -room {
          found = -found;
          state = 0.5;
        }
        found.w -= 0.5 * partOf(form.index, albedoPart).w;
      }
      if found.w < nearest.w { nearest = found; }
    }
    homes[probe] = vec4f(moved, select(0.0, state, nearest.w > 0.01 * room));
    if nearest.w > 0.95 * room { return; }
    let wanted = moved + nearest.xyz * (room - nearest.w) / probeGrid.spacing;
    moved = quantizeToF16(clamp(wanted, vec3f(-furthestMove), vec3f(furthestMove)));
  }
}

@compute @workgroup_size(64)
fn mapPlanes(@builtin(global_invocation_id) invocation: vec3u) {
  let probe = refreshedProbe(invocation.y);
  let origin = (vec3f(cellOf(probe)) + homes[probe].xyz) * probeGrid.spacing;
  let corner = tileOf(probe);
  let limit = select(0.0, noHit, homes[probe].w > 0.0);
  if invocation.x == 0u { textureStore(atlasOut, corner + homeTexel, homes[probe]); }
  if invocation.x >= planeSide * planeSide { return; }
  let texel = vec2u(invocation.x % planeSide, invocation.x / planeSide);
  let direction = normalize(headingOf(texel, planeSide));
  let rayHit = trace(origin, direction, limit, sightRay);
  var plane = vec4f(0.0);
  if rayHit.distance < limit {
    let surface = surfaceHitBy(origin, direction, rayHit);
    plane = vec4f(planeOf(origin, surface), 0.3 * surface.lift);
  }
  textureStore(atlasOut, corner + texel, plane);
}
