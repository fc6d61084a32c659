// The barriers round an emitter, as a tree of boxes that is walked with no stack. queries/effects/obstacles.ts builds
// it. A node is two entries: its least corner and the entries that it spans with all that is under it; and its greatest
// corner and a code. That is below 0 for a solid, and in a mesh's own tree it counts the triangles that follow.
import package::particles::sources::{emitters, obstacleAt};
import package::queries::effects::kernel::maths::{never, rotated, unitOr};

// The code of a solid is minus the sum of its kind and this many times its entity.
const solidKinds = 4.0;
const boxSolid = 1.0;
// Its triangles are met only from the front, so what starts inside it gets out.
const closedMesh = 2.0;
const openMesh = 3.0;
// After its node, a solid has: its position and when it came; its rotation; its half extents or its scale, and when it
// went; and its breadth. A mesh's tree follows.
const solidEntries = 6u;
// Metres that a particle keeps from a face. One that rounding has put less deep than this behind it still meets it.
const skin = 0.01;

struct Met {
  normal: vec3f,
  // The share of a motion that comes before it, or the metres to it; `never` if there is none.
  distance: f32,
}

fn inverseOf(motion: vec3f) -> vec3f {
  return 1.0 / select(motion, vec3f(1e-12), abs(motion) < vec3f(1e-12));
}

fn crossesNode(low: vec3f, high: vec3f, start: vec3f, inverse: vec3f, reach: f32) -> bool {
  let first = (low - start) * inverse;
  let second = (high - start) * inverse;
  let near = min(first, second);
  let far = max(first, second);
  return max(max(near.x, near.y), max(near.z, 0.0)) <= min(min(far.x, far.y), min(far.z, reach));
}

// `start` and `motion` are in units of its half extents.
fn boxMet(extents: vec3f, start: vec3f, motion: vec3f) -> Met {
  let inverse = inverseOf(motion);
  let near = -start * inverse - abs(inverse);
  let far = -start * inverse + abs(inverse);
  let enter = max(near.x, max(near.y, near.z));
  let normal = unitOr(-sign(motion) * vec3f(near >= vec3f(enter)), vec3f(0.0, 1.0, 0.0));
  let isMet = max(enter, 0.0) < min(far.x, min(far.y, far.z)) && enter * dot(normal, motion * extents) < skin;
  return Met(normal, select(never, max(enter, 0.0), isMet));
}

// Möller and Trumbore 1997, with edges that overlap a little so that nothing passes between two triangles.
fn triangleMet(arm: vec3f, along: vec3f, across: vec3f, motion: vec3f, isClosed: bool) -> Met {
  let normal = cross(along, across);
  let closing = -dot(motion, normal);
  let swept = cross(arm, motion);
  let found = vec3f(dot(across, swept), -dot(along, swept), dot(arm, normal)) / select(closing, 1.0, closing == 0.0);
  let isWithin = min(min(found.x, found.y), 1.0 - found.x - found.y) > -1e-3 && found.z >= 0.0;
  let isMet = isWithin && (closing > 0.0 || (closing < 0.0 && !isClosed));
  return Met(normal / max(length(normal), 1e-30) * sign(closing), select(never, found.z, isMet));
}

// The first barrier that a motion goes into at a time, but for the entity `ownSolid`. `tree` is a start and a length.
// One loop walks both the tree of solids and those of their meshes, since each load adds much to the time to compile.
fn firstInTree(tree: vec2u, time: f32, ownSolid: f32, start: vec3f, motion: vec3f) -> Met {
  var met = Met(vec3f(0.0), never);
  // The solid that it is in, until the entry `solidEnd`, and the motion in that solid's frame.
  var solidEnd = 0u;
  var kind = 0.0;
  var rotation = vec4f(0.0);
  var scale = vec3f(1.0);
  var own = start;
  var way = motion;
  var triangles = 0.0;
  var at = tree.x;
  while at < tree.x + tree.y {
    let isInSolid = at < solidEnd;
    var code = 0.0;
    if triangles == 0.0 {
      let low = obstacleAt(at);
      let high = obstacleAt(at + 1u);
      let inverse = inverseOf(select(motion, way, isInSolid));
      let isCrossed = crossesNode(low.xyz, high.xyz, select(start, own, isInSolid), inverse, min(met.distance, 1.0));
      code = high.w;
      if isCrossed && code < 0.0 { solidEnd = at + u32(low.w); }
      at += select(u32(low.w), 2u, isCrossed);
      triangles = select(0.0, code, isCrossed && isInSolid);
      if !isCrossed || code >= 0.0 { continue; }
    }
    let first = obstacleAt(at);
    let second = obstacleAt(at + 1u);
    let third = obstacleAt(at + 2u);
    var found = Met(vec3f(0.0), never);
    if code < 0.0 {
      let entity = floor(-code / solidKinds);
      let back = vec4f(-second.xyz, second.w);
      kind = -code - solidKinds * entity;
      rotation = second;
      scale = third.xyz;
      own = rotated(back, start - first.xyz) / scale;
      way = rotated(back, motion) / scale;
      let stands = time >= first.w && time < third.w && entity != ownSolid;
      at = select(solidEnd, at + solidEntries - 2u, stands);
      if stands && kind == boxSolid { found = boxMet(scale, own, way); }
    } else {
      found = triangleMet(own - first.xyz, second.xyz - first.xyz, third.xyz - first.xyz, way, kind == closedMesh);
      triangles -= 1.0;
      at += 3u;
    }
    if found.distance <= min(met.distance, 1.0) {
      met = Met(rotated(rotation, unitOr(found.normal / scale, vec3f(0.0, 1.0, 0.0))), found.distance);
    }
  }
  return met;
}

// The first barrier that the motion of an emitter's particle went into, some seconds ago.
fn firstObstacle(emitter: u32, position: vec3f, motion: vec3f, ago: f32) -> Met {
  return firstInTree(
    vec2u(emitters[emitter].firstObstacle, emitters[emitter].obstacleEntries),
    emitters[emitter].obstacleClock - ago,
    emitters[emitter].ownSolid,
    position + emitters[emitter].amongObstacles,
    motion,
  );
}

fn gapToBox(low: vec3f, high: vec3f, point: vec3f) -> f32 {
  return length(point - clamp(point, min(low, high), max(low, high)));
}

fn fromEdge(arm: vec3f, edge: vec3f) -> vec3f {
  return arm - edge * saturate(dot(arm, edge) / max(dot(edge, edge), 1e-20));
}

// From the nearest point of a triangle to a point, all of which are given from its first corner.
fn fromTriangle(arm: vec3f, along: vec3f, across: vec3f) -> vec3f {
  let normal = cross(along, across);
  let weights = vec2f(dot(cross(arm, across), normal), dot(cross(along, arm), normal));
  let squared = dot(normal, normal);
  if min(weights.x, weights.y) > 0.0 && weights.x + weights.y < squared { return normal * dot(arm, normal) / squared; }
  let first = fromEdge(arm, along);
  let second = fromEdge(arm, across);
  let third = fromEdge(arm - along, across - along);
  let nearer = select(first, second, dot(second, second) < dot(first, first));
  return select(nearer, third, dot(third, third) < dot(nearer, nearer));
}

// What a ball or a disc needs room from.
struct Probe {
  radius: f32,
  // Zero for a ball, and the normal of a disc.
  axis: vec3f,
  // The height of the camera over it.
  eye: f32,
}

// The room that a face leaves it, which is `offset` away. A floor hides what is under it from a camera that is above
// it.
fn roomBeside(probe: Probe, offset: vec3f) -> Met {
  let normal = unitOr(offset, vec3f(0.0));
  let slant = dot(normal, probe.axis);
  let hidden = saturate(5.0 * normal.y - 2.5) * saturate(1.0 + 4.0 * (probe.eye + offset.y));
  let room = length(offset) / sqrt(max(1.0 - slant * slant, 1e-6)) + hidden * probe.radius;
  return Met(normal, select(never, room, length(offset) > 0.0));
}

// The barrier that leaves the least room at a point now, if that is under the probe's radius. One that is much narrower
// than the probe leaves it more, and so does one that has gone.
fn nearestObstacle(emitter: u32, position: vec3f, probe: Probe) -> Met {
  let point = position + emitters[emitter].amongObstacles;
  let time = emitters[emitter].obstacleClock;
  var met = Met(vec3f(0.0), probe.radius);
  var at = emitters[emitter].firstObstacle;
  let end = at + emitters[emitter].obstacleEntries;
  while at < end {
    let low = obstacleAt(at);
    let high = obstacleAt(at + 1u);
    let isNear = gapToBox(low.xyz, high.xyz, point) < met.distance;
    let node = at;
    at += select(u32(low.w), 2u, isNear && high.w >= 0.0);
    if !isNear || high.w >= 0.0 { continue; }
    let place = obstacleAt(node + 2u);
    let rotation = obstacleAt(node + 3u);
    let extents = obstacleAt(node + 4u);
    let breadth = obstacleAt(node + 5u).x;
    let slack = 2.0 * max(time - extents.w, 0.0) + 3.0 * max(probe.radius - 1.3 * breadth, 0.0);
    if time < place.w || floor(-high.w / solidKinds) == emitters[emitter].ownSolid { continue; }
    let own = rotated(vec4f(-rotation.xyz, rotation.w), point - place.xyz);
    var offset = own - clamp(own, -extents.xyz, extents.xyz);
    if at > node + solidEntries { offset = vec3f(met.distance); }
    var inner = node + solidEntries;
    while inner < at {
      let least = obstacleAt(inner);
      let most = obstacleAt(inner + 1u);
      let isInReach = gapToBox(least.xyz * extents.xyz, most.xyz * extents.xyz, own) + slack < length(offset);
      for (var number = 0u; isInReach && number < u32(most.w); number++) {
        let corner = obstacleAt(inner + 2u + 3u * number).xyz;
        let along = (obstacleAt(inner + 3u + 3u * number).xyz - corner) * extents.xyz;
        let across = (obstacleAt(inner + 4u + 3u * number).xyz - corner) * extents.xyz;
        let found = fromTriangle(own - corner * extents.xyz, along, across);
        offset = select(offset, found, dot(found, found) < dot(offset, offset));
      }
      inner += select(u32(least.w), 2u, isInReach && most.w == 0.0);
    }
    let room = roomBeside(probe, rotated(rotation, offset));
    if room.distance + slack < met.distance { met = Met(room.normal, room.distance + slack); }
  }
  return met;
}
