// Draws every shadow map of every point light in two dispatches, on any card. Triangles are not clipped: a texel is
// inside one if its ray is inside the three planes through the source and its edges (Olano and Greer 1997, "Triangle
// Scan Conversion using 2D Homogeneous Coordinates"). A thread fills a small triangle, and queues bands of a large one.
import package::lights::cube::{focalLength, headingThrough, inFace, packNearness, packNormal, wordOf};
import package::solids::instance::{instances, vertexOf};

// Some instances of one batch, for one map.
struct Run {
  source: vec3f,
  range: f32,
  // As in cube.wesl.
  map: vec2u,
  firstThread: u32,
  // The threads that share each instance's triangles.
  lanes: u32,
  // Where its instances start in `members`; or, if `isSlot`, its one instance.
  first: u32,
  isSlot: u32,
  sides: u32,
}

const bothSides = 0u;
// A light inside such a solid shines out of it.
const frontSides = 1u;
// Both, unless it is small enough to be a lamp's own bulb or shade, and the light is in it.
const meshSides = 2u;
// Metres from the middle of such a fitting to its corners.
const largestFitting = 0.75;
// A source that is nearer to a triangle's plane than this many metres is taken to be that far in front of it.
const standOff = 1e-3;

// Rows of one triangle on one face.
struct Band {
  edges: mat3x3f,
  // Its product with a texel's heading is 1 / depth.
  plane: vec3f,
  face: u32,
  // The first texel and the last.
  box: vec4i,
  map: vec2u,
  normal: vec2u,
}

struct Queue {
  count: atomic<u32>,
  bands: array<Band>,
}

struct Job {
  runCount: u32,
  threadCount: u32,
  // The bands that the queue has room for. Past that, a thread fills its own triangle however large that is.
  room: u32,
}

var<uniform> job: Job;
var<storage> runs: array<Run>;
var<storage> members: array<u32>;
var<storage, read_write> cells: array<atomic<u32>>;
var<storage, read_write> queue: Queue;

// Texels in the box round a triangle up to which one thread fills it.
const mostAlone = 48;
// A band has this many rows, and as many threads share each.
const bandSide = 8;
// Radians that a triangle is widened by, so that rounding leaves no texel between two.
const overlap = 1e-5;

fn fill(band: Band, lane: vec2i, stride: i32) {
  let side = band.map.y;
  let across = vec3f(band.edges[0].x, band.edges[1].x, band.edges[2].x);
  let steep = select(across, vec3f(1e-12), abs(across) < vec3f(1e-12));
  for (var y = band.box.y + lane.y; y <= band.box.w; y += stride) {
    let row = vec3f(0.0, headingThrough(vec2i(y), side).yz);
    let crossings = clamp(-(row * band.edges + overlap) / steep, vec3f(-2.0), vec3f(2.0)) * focalLength(side)
      + f32(side / 2u) - 0.5;
    let lefts = select(vec3f(-1.0), crossings, steep > vec3f(0.0));
    let rights = select(vec3f(f32(side)), crossings, steep < vec3f(0.0));
    let left = max(i32(ceil(max(lefts.x, max(lefts.y, lefts.z)))), band.box.x);
    let right = min(i32(floor(min(rights.x, min(rights.y, rights.z)))), band.box.z);
    for (var x = left + lane.x; x <= right; x += stride) {
      let nearness = packNearness(dot(band.plane, headingThrough(vec2i(x, y), side)));
      let at = wordOf(band.map, band.face, vec2i(x, y));
      atomicMax(&cells[at], nearness | band.normal.x);
      atomicMax(&cells[at + 1u], nearness | band.normal.y);
    }
  }
}

// The first and the last texel that a triangle may cover. An edge that goes behind the face leaves it unbounded.
fn boxOf(corners: mat3x3f, side: u32) -> vec4i {
  var low = vec2f(2.0);
  var high = vec2f(-2.0);
  for (var corner = 0u; corner < 3u; corner++) {
    let here = corners[corner];
    let next = corners[(corner + 1u) % 3u];
    if here.z > 0.0 {
      low = min(low, here.xy / here.z);
      high = max(high, here.xy / here.z);
    }
    if min(here.z, next.z) <= 0.0 && max(here.z, next.z) > 0.0 {
      let crossing = mix(here.xy, next.xy, here.z / (here.z - next.z));
      low = select(low, vec2f(-2.0), crossing < vec2f(0.0));
      high = select(high, vec2f(2.0), crossing > vec2f(0.0));
    }
  }
  let box = clamp(vec4f(low - overlap, high + overlap), vec4f(-2.0), vec4f(2.0)) * focalLength(side) + f32(side / 2u)
    - 0.5;
  return vec4i(max(vec2i(ceil(box.xy)), vec2i(0)), min(vec2i(floor(box.zw)), vec2i(i32(side) - 1)));
}

// The corners are relative to the source.
fn addTriangle(given: mat3x3f, run: Run, hasBack: bool) {
  let low = min(given[0], min(given[1], given[2]));
  let high = max(given[0], max(given[1], given[2]));
  let perpendicular = cross(given[1] - given[0], given[2] - given[0]);
  let gaps = max(max(low, -high), vec3f(0.0));
  if length(gaps) > run.range || length(perpendicular) < 1e-15 { return; }
  let normal = normalize(perpendicular);
  var height = -dot(normal, given[0]);
  let shift = normal * select(0.0, height - standOff, abs(height) < standOff);
  height = select(height, standOff, abs(height) < standOff);
  if height < 0.0 && !hasBack { return; }
  let a = given[0] + shift;
  let b = given[1] + shift;
  let c = given[2] + shift;
  let halfWidth = f32(run.map.y / 2u) / focalLength(run.map.y);
  for (var face = 0u; face < 6u; face++) {
    let furthest = max(inFace(low, face).z, inFace(high, face).z) + 4.0 * standOff;
    if any(inFace(gaps, face).xy > vec2f(halfWidth * furthest)) { continue; }
    let box = boxOf(mat3x3f(inFace(a, face), inFace(b, face), inFace(c, face)), run.map.y);
    if any(box.zw < box.xy) { continue; }
    let edges = mat3x3f(
      inFace(normalize(cross(b - a, a)), face),
      inFace(normalize(cross(c - b, b)), face),
      inFace(normalize(cross(a - c, c)), face),
    ) * sign(height);
    let turned = inFace(normal, face);
    var band = Band(edges, -turned / height, face, box, run.map, packNormal(turned * sign(height)));
    let extent = box.zw - box.xy + 1;
    if extent.x * extent.y > mostAlone {
      var slot = atomicAdd(&queue.count, u32((extent.y + bandSide - 1) / bandSide));
      for (; band.box.y <= box.w && slot < job.room; band.box.y += bandSide) {
        band.box.w = min(band.box.y + bandSide - 1, box.w);
        queue.bands[slot] = band;
        slot++;
      }
      band.box.w = box.w;
    }
    fill(band, vec2i(0), 1);
  }
}

fn runOf(thread: u32) -> Run {
  var first = 0u;
  for (var span = job.runCount; span > 1u; span -= span / 2u) {
    first += select(0u, span / 2u, runs[first + span / 2u].firstThread <= thread);
  }
  return runs[first];
}

@compute @workgroup_size(64)
fn setUpTriangles(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var thread = invocation.x; thread < job.threadCount; thread += groups.x * 64u) {
    let run = runOf(thread);
    let within = thread - run.firstThread;
    var slot = run.first;
    if run.isSlot == 0u { slot = members[run.first + within / run.lanes]; }
    let ball = instances[slot].ball;
    let gap = distance(ball.xyz, run.source) - ball.w;
    if gap > run.range { continue; }
    let isFitting = gap < 0.0 && ball.w < largestFitting;
    let hasBack = run.sides == bothSides || (run.sides == meshSides && !isFitting);
    var matrix = instances[slot].matrix;
    matrix[3] -= vec4f(run.source, 0.0);
    for (var triangle = within % run.lanes; triangle < instances[slot].triangleCount; triangle += run.lanes) {
      var corners: mat3x3f;
      for (var corner = 0u; corner < 3u; corner++) {
        corners[corner] = (matrix * vec4f(vertexOf(slot, triangle, corner).position, 1.0)).xyz;
      }
      addTriangle(corners, run, hasBack);
    }
  }
}

// A workgroup takes one band at a time.
@compute @workgroup_size(bandSide, bandSide)
fn fillBands(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) lane: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  let count = min(atomicLoad(&queue.count), job.room);
  for (var slot = group.x; slot < count; slot += groups.x) { fill(queue.bands[slot], vec2i(lane.xy), bandSide); }
}
