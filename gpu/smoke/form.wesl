// Lays out each cloud's lobes from its seed, and blends them into a distance field.
import package::common::maths::{approach, directionAt, ease, random4};
import package::noise::noise::swell;
import package::smoke::medium::{characterOf, outermost};
import package::smoke::volume::{Volume, brickOf, formSide, volumes};

var formOut: texture_storage_3d<rgba16float, write>;

// A tapered capsule.
struct Lobe {
  start: vec4f,
  end: vec4f,
  // Heat, the share that is dust, and density.
  filling: vec3f,
}

const headLobes = 22u;
const columnLobes = 8u;
const spikeLobes = 10u;
const lobeCount = headLobes + columnLobes + spikeLobes;

var<storage, read_write> lobesOut: array<Lobe>;
var<storage> lobes: array<Lobe>;

// White at first, then a fire that lasts about `lasting` seconds.
fn heatOf(cloud: Volume, lasting: f32) -> f32 {
  return cloud.burns * (1.3 * exp(-cloud.time / 0.028) + 1.12 * exp(-pow(cloud.time / lasting, 1.25)));
}

// Lobe 0 is the core. The rest lie round it at uneven distances, and every fourth is a small jet that shoots further.
fn headLobe(cloud: Volume, index: u32) -> Lobe {
  let center = vec3f(0.0, cloud.rise, 0.0);
  if index == 0u { return Lobe(vec4f(center, 0.52 * cloud.radius), vec4f(center, 0.52 * cloud.radius), vec3f(heatOf(cloud, 1.0), 0.0, 1.0)); }
  let placing = random4(cloud.seed, index, 1u);
  let nature = random4(cloud.seed, index, 2u);
  let whole = random4(cloud.seed, 0u, 3u);
  let direction = directionAt(f32(index) * 0.618034 + whole.x + 0.16 * placing.x, 1.0 - 1.85 * (f32(index) - placing.y) / f32(headLobes - 1u));
  let isJet = index % 4u == 0u;
  // One side of each explosion goes further than the other.
  let favour = 0.9 + 0.1 * dot(direction, directionAt(whole.y, whole.z));
  let settled = approach(cloud.time, 0.5);
  let distance = favour * select(mix(0.42, 0.7, placing.z), mix(0.74, 0.9, placing.z) - 0.1 * settled, isJet);
  let size = min(select(mix(0.2, 0.42, placing.w), mix(0.1, 0.17, placing.w) + 0.07 * settled, isJet), 1.02 - distance);
  let squat = vec3f(1.0, 1.0 - 0.22 * approach(cloud.time, 2.0), 1.0);
  let tip = center + cloud.radius * distance * direction * squat;
  let root = vec4f(mix(center, tip, select(0.85, 0.5, isJet)), cloud.radius * size * select(0.9, 1.2, isJet));
  let lasting = mix(0.3, 0.85, nature.x) * select(1.0, 0.6, isJet);
  return Lobe(root, vec4f(tip, cloud.radius * size), vec3f(heatOf(cloud, lasting), 0.0, mix(0.6, 1.0, nature.y)));
}

// A ground burst stands on a column that is narrowest at its foot, and spray on one that is widest there.
fn columnLobe(cloud: Volume, index: u32) -> Lobe {
  let random = random4(cloud.seed, index, 4u);
  var ends: array<vec4f, 2>;
  for (var end = 0u; end < 2u; end++) {
    let share = f32(index + end) / f32(columnLobes);
    let sway = (random4(cloud.seed, index + end, 5u).xyz - 0.5) * 0.2 * cloud.radius * vec3f(1.0, 0.0, 1.0);
    let across = cloud.foot.xz * (1.0 - share * (0.45 + 0.55 * share));
    let width = cloud.radius * mix(mix(0.85, 0.6, share), mix(0.17, 0.33, share), cloud.burns) * mix(0.8, 1.25, random4(cloud.seed, index + end, 5u).w);
    ends[end] = vec4f(vec3f(across.x, mix(cloud.foot.y, cloud.rise - 0.2 * cloud.radius, share), across.y) + sway, width);
  }
  let height = f32(index) / f32(columnLobes);
  return Lobe(ends[0], ends[1], vec3f(heatOf(cloud, mix(0.3, 0.7, height)), 1.0 - 0.7 * height * height, mix(0.35, 0.6, random.x) * (1.0 - 0.6 * ease(0.1, 0.6, cloud.life))));
}

fn spikesGone(cloud: Volume) -> f32 {
  return ease(0.9, 5.0, cloud.time + 3.0 * cloud.life * cloud.life);
}

// Earth flung up in a fan, which hangs, slumps and thins away.
fn spikeLobe(cloud: Volume, index: u32) -> Lobe {
  let random = random4(cloud.seed, index, 6u);
  let tilt = mix(0.12, 0.95, (f32(index) + random.x) / f32(spikeLobes)) * mix(0.4, 1.0, cloud.burns);
  let direction = directionAt(f32(index) * 0.618034 + 0.2 * random.y + random4(cloud.seed, 0u, 6u).x, cos(tilt));
  let reach = cloud.spikes * mix(0.75, 1.0, random.z) * (1.0 - 0.2 * tilt);
  let slump = approach(cloud.time * cloud.time, 3.5);
  let tip = cloud.foot + direction * reach * vec3f(1.0, 1.0 - 0.65 * slump, 1.0);
  let width = cloud.radius * mix(0.08, 0.13, random.w) * mix(2.2, 1.0, cloud.burns);
  let fading = 1.0 - 4.0 * spikesGone(cloud);
  return Lobe(vec4f(mix(cloud.foot, tip, 0.3), 1.3 * width * fading), vec4f(tip, width * (0.25 + slump) * fading), vec3f(0.3 * heatOf(cloud, 0.1), 1.0, 0.05 + 0.75 * exp(-cloud.time / 0.55)));
}

// Dust that rolls out along the ground: a ring, uneven in reach and girth, round a thin sheet.
fn skirtForm(cloud: Volume, local: vec3f) -> vec4f {
  let across = local.xz - cloud.foot.xz;
  let height = local.y - cloud.foot.y - dot(cloud.slope, across);
  let distance = length(across);
  let heading = vec3f(across / max(distance, 1e-4), 0.0);
  let reach = cloud.skirt * (0.78 + 0.17 * swell(cloud.grain + heading * 1.3).x + 0.08 * swell(cloud.grain + heading * 3.7).x);
  let girth = cloud.radius * (0.09 + 0.1 * approach(cloud.time, 1.0)) * (1.0 + 0.7 * swell(cloud.grain.yzx + heading * 2.3).x);
  let ring = length(vec2f((distance - reach) * select(1.0, 0.55, distance < reach), height - 0.45 * girth)) - girth;
  let sheet = max(height - 0.045 * cloud.radius, distance - reach);
  return vec4f(min(ring, sheet), 0.0, 1.0, 0.085 + 0.2 * exp(-cloud.time / 0.9));
}

// A smooth minimum of the distances, which mixes the fillings too.
fn merged(first: vec4f, second: vec4f, width: f32) -> vec4f {
  let share = saturate(0.5 + 0.5 * (first.x - second.x) / width);
  return mix(first, second, share) - vec4f(width * share * (1.0 - share), 0.0, 0.0, 0.0);
}

// One workgroup to a cloud, and one invocation to a lobe.
@compute @workgroup_size(40)
fn layOut(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) number: u32) {
  let cloud = volumes[group.y];
  var lobe: Lobe;
  if number < headLobes { lobe = headLobe(cloud, number); }
  else if number < headLobes + columnLobes { lobe = columnLobe(cloud, number - headLobes); }
  else { lobe = spikeLobe(cloud, number - headLobes - columnLobes); }
  lobesOut[group.y * lobeCount + number] = lobe;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let index = invocation.z / formSide;
  let cloud = volumes[index];
  let used = select(headLobes, select(headLobes + columnLobes, lobeCount, spikesGone(cloud) < 1.0), cloud.skirt > 0.0);
  let voxel = invocation % formSide;
  let local = mix(cloud.low, cloud.high, (vec3f(voxel) + 0.5) / f32(formSide));
  var form = vec4f(100.0, 0.0, 0.0, 0.0);
  if cloud.skirt > 0.0 { form = skirtForm(cloud, local); }
  // Well clear of the head, one ball does for all its lobes.
  let fromHead = distance(local, vec3f(0.0, cloud.rise, 0.0)) - 1.05 * cloud.radius;
  let isClear = fromHead > 0.4 * cloud.radius;
  if isClear && fromHead < form.x { form = vec4f(fromHead, 0.0, 0.0, 1.0); }
  for (var number = select(0u, headLobes, isClear); number < used; number++) {
    let lobe = lobes[index * lobeCount + number];
    let axis = lobe.end.xyz - lobe.start.xyz;
    let nearest = mix(lobe.start, lobe.end, saturate(dot(local - lobe.start.xyz, axis) / (dot(axis, axis) + 1e-9)));
    form = merged(form, vec4f(length(local - nearest.xyz) - nearest.w, lobe.filling), 0.07 * cloud.radius);
  }
  // The nearer the ground, the more it is dust. Spray is all of one kind.
  if cloud.skirt > 0.0 { form.z = max(form.z, max(ease(1.0, 0.0, (local.y - cloud.foot.y) / cloud.radius), 1.0 - cloud.burns)); }
  // It is eaten away as it ages, and nothing reaches the walls of its box.
  let relief = characterOf(index).relief;
  let room = min(local - cloud.low, cloud.high - local);
  form.x = max(form.x + relief * (0.06 * cloud.life * cloud.life - 0.1), relief * outermost - 1.5 * min(room.x, min(room.y, room.z)));
  textureStore(formOut, brickOf(index) * formSide + voxel, form);
}
