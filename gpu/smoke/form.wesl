// Blends each cloud's lobes into a distance field, and works out where the gas in each voxel has come from.
import package::core::maths::{approach, ease};
import package::noise::noise::perlin;
import package::queries::effects::kernel::lobes::{Lobe, headLobes, headReach, lobeCount, lobesInUse};
import package::smoke::confined::{fitted, stages, wallSlack};
import package::smoke::holes::leftByHoles;
import package::smoke::medium::{coarseBillows, extinctionAt, heatAt, outermost};
import package::smoke::volume::{Volume, blockSide, fireOf, outlineOf, volumes, voxelOf};

var<storage> lobes: array<Lobe>;
var formOut: texture_storage_3d<rgba16float, write>;
var flowOut: texture_storage_3d<rgba16float, write>;
var mediumOut: texture_storage_3d<rgba16float, write>;
var wallOut: texture_storage_3d<rgba16float, write>;

// Lobes that are nearer together than this run into each other.
const blending = 0.06;

// Dust that rolls out along the ground: a ring of heaps, uneven in reach and girth, round a thin sheet.
fn skirtForm(cloud: Volume, across: vec2f, height: f32) -> vec4f {
  let distance = length(across);
  let heading = vec3f(across / max(distance, 1e-4), 0.0);
  let fingers = perlin(cloud.grain + heading * 2.9).x;
  let reach = cloud.skirt * (0.74 + 0.17 * perlin(cloud.grain + heading * 1.1).x + 0.16 * fingers);
  let heaps = perlin(cloud.grain.yzx + vec3f(across * 2.4 / cloud.skirt, 0.5)).x;
  let girth = (0.06 + 0.11 * approach(cloud.time, 0.9)) * (1.0 + 0.7 * fingers + 0.9 * heaps);
  let ring = length(vec2f((distance - reach) * select(1.0, 0.5, distance < reach), height - 0.5 * girth)) - girth;
  let sheet = max(height - 0.09 * heaps, distance - reach);
  return vec4f(
    min(ring, sheet),
    0.0,
    1.0,
    (0.22 + 0.1 * exp(-cloud.time / 1.2)) * mix(0.25, 1.0, ease(0.3, 0.9, distance / reach)),
  );
}

// A smooth minimum of the distances, which mixes the fillings too.
fn merged(first: vec4f, second: vec4f) -> vec4f {
  let share = saturate(0.5 + 0.5 * (first.x - second.x) / blending);
  return mix(first, second, share) - vec4f(blending * share * (1.0 - share), 0.0, 0.0, 0.0);
}

// How far from a point its noise is read, and a slow noise of blotches there. The noise is pinned to the head, and so
// swells and rises with it; its core climbs faster than its rim and its top spreads out, as a vortex ring starts to
// turn.
fn flowAt(cloud: Volume, local: vec3f) -> vec4f {
  if cloud.isScreen != 0u { return vec4f(0.0); }
  let turning = cloud.roll / (1.0 + 0.8 * dot(local, local) * dot(local, local));
  var grain = local - turning * vec3f(local.x * local.y, 1.0 - 1.7 * dot(local.xz, local.xz), local.z * local.y);
  // Spray is drawn out into streaks.
  grain.y *= mix(0.3 + 0.4 * approach(cloud.time, 1.5), 1.0, cloud.burns);
  // Dust near the ground rises more slowly than the head, which draws the column out.
  if cloud.skirt > 0.0 {
    grain.y += 0.4 * max(-1.0 - cloud.foot.y, 0.0) * ease(-0.6, min(cloud.foot.y + 0.3, -1.0), local.y);
  }
  // A gradient turned aside is an eddy: it draws billows out into wisps without heaping them up.
  let slow = perlin(grain * 1.7 + cloud.grain.zxy - vec3f(0.0, 0.45 * cloud.boiling, 0.0));
  return vec4f(
    grain - local + cross(
      slow.yzw,
      normalize(perlin(grain * 0.6 + cloud.grain).yzw + 1e-3),
    ) * (cloud.tearing + 0.03 * ease(1.1, 1.8, length(local))),
    slow.x,
  );
}

// The form in the open, with a head that is wider by `swell`.
fn openForm(index: u32, cloud: Volume, local: vec3f, swell: f32) -> vec4f {
  if cloud.isScreen != 0u { return vec4f(length(local) - swell, 0.0, 0.0, 1.0); }
  let across = local.xz - cloud.foot.xz;
  let height = local.y - cloud.foot.y - dot(cloud.slope, across);
  var used = vec2u(0u, lobesInUse(outlineOf(index), cloud.skirt));
  var form = vec4f(100.0, 0.0, 0.0, 0.0);
  if cloud.skirt > 0.0 { form = skirtForm(cloud, across, height); }
  // Well clear of the head, one ball does for all its lobes.
  let fromHead = length(local) - headReach - swell;
  if fromHead > 0.35 && cloud.burns > 0.0 {
    used.x = headLobes;
    if fromHead < form.x { form = vec4f(fromHead, 0.0, 0.0, 1.0); }
  }
  for (var number = used.x; number < used.y; number++) {
    let lobe = lobes[index * lobeCount + number];
    let nearest = lobe.start + lobe.axis * saturate(dot(local - lobe.start.xyz, lobe.axis.xyz) * lobe.perSquare);
    let gap = length(local - nearest.xyz) - nearest.w - select(0.0, swell * cloud.burns, number < headLobes);
    if gap < form.x + blending { form = merged(form, vec4f(gap, lobe.filling)); }
  }
  // The nearer the ground, the more it is dust. Spray is all of one kind.
  if cloud.skirt > 0.0 { form.z = max(form.z, max(ease(0.7, 0.0, height), 1.0 - cloud.burns)); }
  return form;
}

@compute @workgroup_size(blockSide, blockSide, blockSide)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
  let voxel = voxelOf(group.x, within);
  let cloud = volumes[voxel.index];
  let local = voxel.local;
  var form = vec4f(0.0);
  var wall = select(0.0, 100.0, cloud.spacing > 0.0);
  for (var number = u32(cloud.blend >= 1.0); number < 2u; number++) {
    let stage = stages[cloud.firstStage + number];
    let share = select(1.0 - cloud.blend, cloud.blend, number == 1u);
    let swell = stage.swell + cloud.lift * local.y + cloud.sag * min(local.y, 0.0);
    var own = openForm(voxel.index, cloud, local, select(0.0, swell, cloud.spacing > 0.0));
    if cloud.spacing > 0.0 {
      let distances = fitted(voxel.index, stage, local, own.x);
      own.x = distances.x;
      wall = min(wall, distances.y + wallSlack(share) * cloud.spacing);
    }
    form += share * own;
  }
  if cloud.spacing > 0.0 {
    textureStore(wallOut, voxel.texel, vec4f(wall));
    form.x = max(form.x, -3.0 * outermost * cloud.relief - cloud.spacing);
  }
  // Nothing reaches the walls of its box.
  let room = min(local - cloud.low, cloud.high - local);
  form.x = max(form.x - 0.1 * cloud.relief, cloud.relief * outermost - 1.5 * min(room.x, min(room.y, room.z)));
  let flow = flowAt(cloud, local);
  var medium = vec4f(0.0, 0.0, 0.6, form.z);
  if form.x < cloud.relief * outermost && wall <= 0.0 {
    let billows = coarseBillows(voxel.index, local + flow.xyz, form.z).x;
    let inside = billows - form.x / cloud.relief;
    let heat = min(heatAt(form, inside, billows, flow.w, 0.0), 1.3);
    let fire = fireOf(voxel.index, heat);
    // A hard edge would alias on this grid, and shadows would crawl as the cloud grows.
    medium = vec4f(
      extinctionAt(voxel.index, form, inside, cloud.softness + 0.25) * leftByHoles(voxel.index, local, billows),
      max(fire.r, max(fire.g, fire.b)),
      max(heat, 0.6),
      form.z,
    );
  }
  textureStore(formOut, voxel.texel, form);
  textureStore(flowOut, voxel.texel, flow);
  textureStore(mediumOut, voxel.texel, medium);
}
