// Rays through the world field. A voxel holds the solids that touch it and the distance to the nearest other, so a ray
// strides through open air, and is then met with each solid's own field: no wall is too thin for the voxels.
// Optional: with no grid, or with baked light, no ray is traced.
import package::bounce::grid::probeGrid;
import package::bounce::solid::{
  albedoPart, dataPart, fieldOf, formOf, glowPart, meetSolid, meshForm, meshSample, partOf, terrainForm,
};
import package::core::maths::crossBox;

// A run of texels to a voxel: the distance in the high bits of the first and the count in its low ones, then the
// solids.
var worldField: texture_3d<u32>;

const voxelRun = 32u;

// Shadow rays and those from lamps pass what casts no shadow. The last two kinds may start in a mesh's skin.
const sightRay = 0u;
const shadowRay = 1u;
const lampRay = 2u;
const mirrorRay = 3u;

struct RayHit {
  distance: f32,
  solid: u32,
}

struct HitSurface {
  place: vec3f,
  normal: vec3f,
  albedo: vec3f,
  // Metres above it that a ray must start, and that its place may be off by.
  lift: f32,
  glow: vec3f,
  // Light samples to the square metre.
  density: f32,
}

fn voxelAt(place: vec3f) -> vec3u {
  return min(vec3u(max((place - probeGrid.fieldLow) / probeGrid.voxelSize, vec3f(0.0))), probeGrid.fieldCounts - 1u);
}

fn voxelCenter(voxel: vec3u) -> vec3f {
  return probeGrid.fieldLow + (vec3f(voxel) + 0.5) * probeGrid.voxelSize;
}

fn voxelEntry(voxel: vec3u, entry: u32) -> u32 {
  return textureLoad(worldField, vec3u(voxel.x * voxelRun + entry, voxel.yz), 0).x;
}

// The first solid within `limit`. If there is none, the distance is `limit`.
fn trace(origin: vec3f, direction: vec3f, limit: f32, kind: u32) -> RayHit {
  let size = probeGrid.voxelSize;
  let span = crossBox(origin, direction, probeGrid.fieldLow, probeGrid.fieldLow + vec3f(probeGrid.fieldCounts) * size);
  var rayHit = RayHit(limit, 0u);
  var along = max(span.x, 0.0);
  var recent = vec4u(~0u);
  // Each turn tries the solids of one voxel, and the last turn those outside the field.
  for (var turn = 0; turn < 256; turn++) {
    let isLast = along >= min(span.y, rayHit.distance);
    let here = origin + direction * along;
    let voxel = voxelAt(here);
    let head = voxelEntry(voxel, 0u);
    var count = head % voxelRun;
    if isLast { count = select(0u, probeGrid.outerCount, span.x > 0.0 || rayHit.distance > span.y); }
    for (var entry = 0u; entry < count; entry++) {
      var solid = 0u;
      if isLast { solid = probeGrid.outer[entry >> 2u][entry & 3u]; } else { solid = voxelEntry(voxel, entry + 1u); }
      if any(recent == vec4u(solid)) { continue; }
      recent = vec4u(solid, recent.xyz);
      let form = formOf(solid);
      if !form.castsShadow && (kind == shadowRay || kind == lampRay) { continue; }
      let distance = meetSolid(form, origin, direction, rayHit.distance, kind < lampRay);
      if distance < rayHit.distance { rayHit = RayHit(distance, solid); }
    }
    if isLast { break; }
    let center = voxelCenter(voxel);
    let toExit = crossBox(here, direction, center - 0.5 * size, center + 0.5 * size).y;
    along += max(max(toExit, 0.0) + 1e-3 * size, bitcast<f32>(head - head % voxelRun) - distance(here, center));
  }
  return rayHit;
}

fn surfaceHitBy(origin: vec3f, direction: vec3f, rayHit: RayHit) -> HitSurface {
  let form = formOf(rayHit.solid);
  var albedo = partOf(rayHit.solid, albedoPart);
  let glow = partOf(rayHit.solid, glowPart);
  let isMesh = form.kind == meshForm;
  // A mesh's field is true a voxel out, so its surface is found from there.
  var place = origin + direction * rayHit.distance;
  var normal = -direction;
  for (var turn = 0; turn <= i32(isMesh); turn++) {
    let back = normal * albedo.w * f32(isMesh);
    let found = fieldOf(form, place + back);
    place += back - found.xyz * found.w;
    let isUnder = select(form.kind == terrainForm && dot(found.xyz, direction) > 0.0, found.w < 0.0, isMesh);
    normal = select(found.xyz, -found.xyz, isUnder);
  }
  if isMesh {
    albedo *= vec4f(meshSample(form, partOf(rayHit.solid, dataPart).xyz, vec4f(place, 1.0) * form.toOwn).rgb, 1.0);
  }
  return HitSurface(place, normal, albedo.rgb, albedo.w, glow.rgb, glow.w);
}

// Metres above what was struck that the next ray starts.
fn clearanceOf(surface: HitSurface, rayHit: RayHit) -> f32 {
  return surface.lift + 1e-3 * probeGrid.unit + 1e-5 * rayHit.distance;
}

// The plane that was struck, in the form that visibility.wesl describes.
fn planeOf(origin: vec3f, surface: HitSurface) -> vec3f {
  let offset = origin - surface.place;
  return -surface.normal / max(dot(offset, surface.normal), 0.002 * length(offset) + 2e-5);
}
