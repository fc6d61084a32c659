// The lobes that a cloud is made of, from its seed, and the points that its billows are round.
import package::core::maths::{approach, directionAt, ease, goldenTurns, random4};

// Lengths are in radii of its head, and from the middle of that. queries/clouds/outline.ts explains the members.
struct Outline {
  foot: vec3f,
  spikes: f32,
  time: f32,
  life: f32,
  seed: u32,
  // Multiplies the heat of its fire.
  heat: f32,
  // 1 for fire and smoke, and 0 for spray.
  burns: f32,
}

// A tapered capsule: a position and a radius, and how much those change to its other end.
struct Lobe {
  start: vec4f,
  axis: vec4f,
  // Its heat, share of dust and density, as in `formAtlas`.
  filling: vec3f,
  // One over the square of its length.
  perSquare: f32,
}

fn lobeFrom(start: vec4f, end: vec4f, filling: vec3f) -> Lobe {
  let axis = end - start;
  return Lobe(start, axis, filling, 1.0 / (dot(axis.xyz, axis.xyz) + 1e-9));
}

// No lobe of the head goes further from its middle, in radii.
const headReach = 1.15;
const headLobes = 22u;
const columnLobes = 8u;
const spikeLobes = 10u;
const lobeCount = headLobes + columnLobes + spikeLobes;

// The heat of a lobe: white at first, and then a fire that lasts about `lasting` seconds.
fn heatOf(cloud: Outline, lasting: f32) -> f32 {
  return cloud.burns * cloud.heat * (1.3 * exp(-cloud.time / 0.028) + 1.12 * exp(-pow(cloud.time / lasting, 1.25)));
}

// Lobe 0 is the core. The rest lie round it at uneven distances, and every fourth is a small jet that shoots further.
fn headLobe(cloud: Outline, index: u32) -> Lobe {
  if index == 0u {
    return lobeFrom(vec4f(0.0, 0.0, 0.0, 0.56), vec4f(0.0, 0.0, 0.0, 0.56), vec3f(heatOf(cloud, 1.1), 0.0, 1.0));
  }
  let placing = random4(cloud.seed, index, 1u);
  let nature = random4(cloud.seed, index, 2u);
  let whole = random4(cloud.seed, 0u, 3u);
  let direction = directionAt(
    f32(index) * goldenTurns + whole.x + 0.22 * placing.x,
    1.0 - 1.85 * (f32(index) - placing.y) / f32(headLobes - 1u),
  );
  let isJet = index % 4u == 0u;
  // One side of each explosion goes further than the other.
  let favour = 0.87 + 0.13 * dot(direction, directionAt(whole.y, whole.z));
  let settled = approach(cloud.time, 0.5);
  let distance = favour * select(mix(0.45, 0.82, placing.z), mix(0.9, 1.08, placing.z) - 0.12 * settled, isJet);
  let size = min(
    select(mix(0.2, 0.42, placing.w), mix(0.08, 0.14, placing.w) + 0.08 * settled, isJet),
    headReach - distance,
  );
  let tip = distance * direction * vec3f(1.0, 1.0 - 0.25 * approach(cloud.time, 2.0), 1.0);
  let root = vec4f(tip * select(0.62, 0.4, isJet), size * select(0.85, 1.3, isJet));
  let lasting = mix(0.3, 0.95, nature.x) * select(1.0, 0.6, isJet);
  return lobeFrom(root, vec4f(tip, size), vec3f(heatOf(cloud, lasting), 0.0, mix(0.6, 1.0, nature.y)));
}

// A ground burst stands on a column that is narrowest at its foot, and spray on one that is widest there.
fn columnJoint(cloud: Outline, index: u32) -> vec4f {
  let share = f32(index) / f32(columnLobes);
  let random = random4(cloud.seed, index, 5u);
  let across = cloud.foot.xz * (1.0 - share * (0.45 + 0.55 * share)) + (random.xz - 0.5) * 0.26;
  let width = mix(mix(0.6, 0.15, share), mix(0.17, 0.32, share), cloud.burns) * mix(0.7, 1.3, random.w);
  return vec4f(across.x, mix(cloud.foot.y, -0.2, share), across.y, width);
}

fn columnLobe(cloud: Outline, index: u32) -> Lobe {
  let height = f32(index) / f32(columnLobes);
  return lobeFrom(
    columnJoint(cloud, index),
    columnJoint(cloud, index + 1u),
    vec3f(heatOf(cloud, mix(0.3, 0.7, height)), 1.0 - 0.8 * height * height, 0.6 - 0.3 * ease(0.1, 0.6, cloud.life)),
  );
}

fn spikesGone(cloud: Outline) -> f32 {
  return cloud.burns * ease(0.9, 5.0, cloud.time + 3.0 * cloud.life * cloud.life);
}

// Earth or water flung up in a fan, which hangs, slumps and thins away.
fn spikeLobe(cloud: Outline, index: u32, count: u32) -> Lobe {
  let random = random4(cloud.seed, index, 6u);
  let out = (f32(index) + random.x) / f32(count);
  let tilt = mix(0.62 * pow(out, 1.3), mix(0.1, 0.95, out), cloud.burns);
  let direction = directionAt(f32(index) * goldenTurns + 0.2 * random.y + random4(cloud.seed, 0u, 6u).x, cos(tilt));
  let reach = cloud.spikes * mix(0.7, 1.0, random.z) * (1.0 - tilt * mix(0.95, 0.2, cloud.burns));
  let slump = approach(cloud.time * cloud.time, 3.5);
  let tip = cloud.foot + direction * reach * vec3f(1.0, 1.0 - 0.65 * slump, 1.0);
  let width = mix(0.12, 0.17, random.w) * mix(1.25 + 1.6 * slump, 1.0, cloud.burns) * (1.0 - 4.0 * spikesGone(cloud));
  return lobeFrom(
    vec4f(mix(cloud.foot, tip, 0.3), 1.4 * width),
    vec4f(tip, width * (0.35 * cloud.burns + 0.6 * slump)),
    vec3f(-0.6 * cloud.burns * exp(-cloud.time / 0.9), 1.0, 0.08 + 0.4 * exp(-cloud.time / 0.7)),
  );
}

fn lobeAt(cloud: Outline, number: u32) -> Lobe {
  // Spray has no head, and is all spikes round its column.
  let count = select(lobeCount - columnLobes, spikeLobes, cloud.burns > 0.0);
  if number >= lobeCount - count { return spikeLobe(cloud, number + count - lobeCount, count); }
  if number >= lobeCount - count - columnLobes { return columnLobe(cloud, number + count + columnLobes - lobeCount); }
  return headLobe(cloud, number);
}

// The lobes that are in use come first. A cloud with no skirt is only a head.
fn lobesInUse(cloud: Outline, skirt: f32) -> u32 {
  return select(headLobes, select(headLobes + columnLobes, lobeCount, spikesGone(cloud) < 1.0), skirt > 0.0);
}

// Where in its cell of the noise a billow is highest.
fn billowPoint(cell: vec3u) -> vec3f {
  return 0.1 + 0.8 * random4(cell.x, cell.y, cell.z).xyz;
}
