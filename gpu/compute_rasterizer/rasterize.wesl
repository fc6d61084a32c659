// Rasterises solids in compute passes, for cards whose own rasteriser is slow. The nearest depth at each pixel is
// kept with an atomic maximum; a second job then keeps the highest-numbered triangle at that depth, so the order in
// which threads run never shows. A thread fills its own triangle if that is small, and otherwise cuts it into bands
// that teams of threads fill (Karis et al. 2021, "A Deep Dive into Nanite Virtualized Geometry", for the first half).
import package::compute_rasterizer::runs::Run;
import package::solids::instance::{instances, vertexOf};

struct Job {
  clipFromWorld: mat4x4f,
  size: vec2u,
  // The runs of this view. One more follows them, whose `firstTriangle` is the number of triangles in all.
  firstRun: u32,
  runCount: u32,
  // 0 for the job that finds the nearest depth, and 1 for the job that finds which triangle has it.
  identifies: u32,
  // 1 for a shadow map. Both sides are then drawn, and what is too near the sun is flattened instead of clipped.
  casting: u32,
  // Cells in a row: a multiple of 128, which a copy to a texture needs.
  pitch: u32,
  layer: u32,
  // The GPU's own rasteriser has drawn more solids, in `hardwareDepth` and `hardwareVisibility`.
  merges: u32,
}

// Corners are x and y in pixels, and depth. They run clockwise in the picture.
struct Band {
  a: vec3f,
  number: u32,
  b: vec3f,
  top: i32,
  c: vec3f,
}

// Wide bands have the first part of the list, and narrow ones the rest.
struct Queue {
  // Of wide and of narrow bands, for each of the two jobs.
  counts: array<atomic<u32>, 4>,
  bands: array<Band>,
}

var<uniform> job: Job;
var<storage> runs: array<Run>;
var<storage> visible: array<u32>;
// Depths, then as many triangle numbers counted from 1.
var<storage, read_write> cells: array<atomic<u32>>;
// The same buffer, where nothing else writes to it.
var<storage, read_write> quads: array<vec4u>;
var<storage, read_write> queue: Queue;
var<storage, read_write> packed: array<vec2u>;
var hardwareVisibility: texture_2d<u32>;
var hardwareDepth: texture_2d<f32>;
var visibilityOut: texture_storage_2d<rg32uint, write>;
var nearestOut: texture_storage_2d<r32float, write>;

// Corners snap to 1/256 of a pixel and are clipped this many pixels from the picture's centre, so that their
// differences are exact. Rounding then keeps the order of two products, and no pixel falls between two triangles.
const guardBand = 16384.0;
// Pixels in the box round a triangle up to which one thread fills it.
const mostAlone = 48;
const bandRows = 16;
// A band is wide if it spans this many pixels. The queue has room for `mostWide` of those.
const wide = 128;
const mostWide = 65536u;

struct Triangle {
  instance: u32,
  // Within the instance's mesh.
  index: u32,
  doubleSided: bool,
}

fn triangleOf(number: u32) -> Triangle {
  var first = job.firstRun;
  for (var span = job.runCount; span > 1u; span -= span / 2u) {
    first += select(0u, span / 2u, runs[first + span / 2u].firstTriangle <= number);
  }
  let run = runs[first];
  let within = number - run.firstTriangle;
  let instance = visible[run.firstVisible + within / run.meshTriangles];
  return Triangle(instance, within % run.meshTriangles, run.doubleSided != 0u);
}

// The first and the last pixel whose centres the box round a triangle holds.
fn boxOf(band: Band) -> vec4i {
  let low = ceil(min(band.a.xy, min(band.b.xy, band.c.xy)) - 0.5);
  let high = floor(max(band.a.xy, max(band.b.xy, band.c.xy)) - 0.5);
  return vec4i(max(vec2i(low), vec2i(0)), min(vec2i(high), vec2i(job.size) - 1));
}

// Twice the area. The rounding of one product is added back, since a sliver's two are nearly equal (Kahan).
fn determinant2(u: vec2f, v: vec2f) -> f32 {
  let product = u.y * v.x;
  return fma(u.x, v.y, -product) + fma(-u.y, v.x, product);
}

fn fill(band: Band, box: vec4i, stride: vec2i) {
  let first = band.b - band.a;
  let second = band.c - band.a;
  let slope = vec2f(determinant2(first.zy, second.zy), determinant2(first.xz, second.xz))
    / determinant2(first.xy, second.xy);
  let range = vec2f(min(band.a.z, min(band.b.z, band.c.z)), max(band.a.z, max(band.b.z, band.c.z)));
  let xs = vec3f(band.a.x, band.b.x, band.c.x);
  let ys = vec3f(band.a.y, band.b.y, band.c.y);
  for (var y = box.y; y <= box.w; y += stride.y) {
    let down = f32(y) + 0.5 - ys;
    for (var x = box.x; x <= box.z; x += stride.x) {
      let across = f32(x) + 0.5 - xs;
      if any(down * (xs.yzx - xs) < across * (ys.yzx - ys)) { continue; }
      // Positive floats are in the order of their bits.
      let depth = bitcast<u32>(
        max(clamp(fma(slope.x, across.x, fma(slope.y, down.x, band.a.z)), range.x, range.y), 1e-30)
      );
      let cell = u32(y) * job.pitch + u32(x);
      if job.identifies == 0u { atomicMax(&cells[cell], depth); }
      else if atomicLoad(&cells[cell]) == depth { atomicMax(&cells[cell + job.pitch * job.size.y], band.number + 1u); }
    }
  }
}

fn pixelOf(clip: vec4f) -> vec3f {
  let place = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * vec2f(job.size);
  return vec3f(round(place * 256.0) / 256.0, clip.z / clip.w);
}

fn slotsOf(kind: u32) -> vec2u {
  return select(vec2u(0u, mostWide), vec2u(mostWide, arrayLength(&queue.bands)), kind == 1u);
}

fn addTriangle(a: vec4f, b: vec4f, c: vec4f, number: u32, doubleSided: bool) {
  var band = Band(pixelOf(a), number, pixelOf(c), 0, pixelOf(b));
  let box = boxOf(band);
  let area = determinant2(band.b.xy - band.a.xy, band.c.xy - band.a.xy);
  if any(box.zw < box.xy) || area == 0.0 || (area < 0.0 && !doubleSided) { return; }
  if area < 0.0 { band = Band(band.a, number, band.c, 0, band.b); }
  let extent = box.zw - box.xy + 1;
  var rest = box.y;
  if extent.x * extent.y > mostAlone {
    let kind = u32(extent.x < wide);
    var slot = slotsOf(kind).x
      + atomicAdd(&queue.counts[job.identifies * 2u + kind], u32((extent.y + bandRows - 1) / bandRows));
    for (; rest <= box.w && slot < slotsOf(kind).y; rest += bandRows) {
      band.top = rest;
      queue.bands[slot] = band;
      slot++;
    }
  }
  fill(band, vec4i(box.x, rest, box.zw), vec2i(1));
}

// How far inside the four sides of the guard band, the far plane and the near plane a point is.
fn inside(clip: vec4f, plane: u32) -> f32 {
  let reach = clip.w * 2.0 * guardBand / vec2f(job.size);
  let sides = vec4f(reach + clip.xy, reach - clip.xy);
  return select(select(clip.w - clip.z, clip.z, plane == 4u), sides[plane & 3u], plane < 4u);
}

fn clipTriangle(number: u32) {
  let triangle = triangleOf(number);
  let matrix = instances[triangle.instance].matrix;
  let doubleSided = job.casting != 0u || triangle.doubleSided;
  let planes = 6u - job.casting;
  var corners: array<vec4f, 3>;
  var outside = vec2u(0u, 63u);
  for (var corner = 0u; corner < 3u; corner++) {
    corners[corner] = job.clipFromWorld
      * (matrix * vec4f(vertexOf(triangle.instance, triangle.index, corner).position, 1.0));
    var code = 0u;
    for (var plane = 0u; plane < 6u; plane++) {
      code |= u32(plane < planes && inside(corners[corner], plane) < 0.0) << plane;
    }
    outside = vec2u(outside.x | code, outside.y & code);
  }
  if outside.y != 0u { return; }
  if outside.x == 0u {
    addTriangle(corners[0], corners[1], corners[2], number, doubleSided);
    return;
  }
  // Sutherland and Hodgman 1974. A cut is measured from its inner end, so that neighbours agree on it.
  var polygon = array<vec4f, 9>(
    corners[0], corners[1], corners[2], vec4f(), vec4f(), vec4f(), vec4f(), vec4f(), vec4f(),
  );
  var count = 3u;
  for (var step = 0u; step < planes; step++) {
    let plane = planes - 1u - step;
    let before = polygon;
    let sides = count;
    count = 0u;
    for (var side = 0u; side < sides; side++) {
      let here = before[side];
      let next = before[(side + 1u) % sides];
      let isKept = inside(here, plane) >= 0.0;
      if isKept {
        polygon[count] = here;
        count++;
      }
      if isKept != (inside(next, plane) >= 0.0) {
        let inner = select(next, here, isKept);
        let outer = select(here, next, isKept);
        polygon[count] = inner
          + (outer - inner) * (inside(inner, plane) / (inside(inner, plane) - inside(outer, plane)));
        count++;
      }
    }
  }
  for (var corner = 2u; corner < count; corner++) {
    addTriangle(polygon[0], polygon[corner - 1u], polygon[corner], number, doubleSided);
  }
}

// Only the GPU knows how many triangles are in view, so the invocations share however many there are.
@compute @workgroup_size(64)
fn setUpTriangles(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let count = runs[job.firstRun + job.runCount].firstTriangle;
  for (var number = invocation.x; number < count; number += groups.x * 64u) { clipTriangle(number); }
}

// An edge that rises bounds the band on the left, and one that falls on the right.
fn boxOfBand(band: Band) -> vec4i {
  let box = boxOf(band);
  let bottom = min(box.w, band.top + bandRows - 1);
  let xs = vec3f(band.a.x, band.b.x, band.c.x);
  let ys = vec3f(band.a.y, band.b.y, band.c.y);
  let fall = ys.yzx - ys;
  let lean = (xs.yzx - xs) / select(fall, vec3f(1.0), fall == vec3f(0.0));
  let above = xs + lean * (f32(band.top) - ys);
  let below = xs + lean * (f32(bottom + 1) - ys);
  let left = select(vec3f(0.0), min(above, below), fall < vec3f(0.0));
  let right = select(vec3f(guardBand), max(above, below), fall > vec3f(0.0));
  let span = vec2i(
    clamp(vec2f(max(left.x, max(left.y, left.z)), min(right.x, min(right.y, right.z))), vec2f(0.0), vec2f(guardBand))
  );
  return vec4i(max(box.x, span.x - 1), band.top, min(box.z, span.y + 1), bottom);
}

// A team is four rows of threads. The dispatch has a row for each kind of band.
@compute @workgroup_size(64)
fn fillBands(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let kind = invocation.y;
  let across = select(64u, 8u, kind == 1u);
  let lane = vec2i(vec2u(invocation.x % across, invocation.x / across % 4u));
  let end = min(slotsOf(kind).x + atomicLoad(&queue.counts[job.identifies * 2u + kind]), slotsOf(kind).y);
  for (var slot = slotsOf(kind).x + invocation.x / (across * 4u); slot < end; slot += groups.x * 16u / across) {
    let band = queue.bands[slot];
    let box = boxOfBand(band);
    fill(band, vec4i(box.xy + lane, box.zw), vec2i(i32(across), 4));
  }
}

// Readies the cells and the queue for the next job.
fn emptied(place: vec2u) -> vec4u {
  if place.x < 4u && place.y == 0u { atomicStore(&queue.counts[place.x], 0u); }
  let quad = quads[place.y * job.pitch / 4u + place.x];
  quads[place.y * job.pitch / 4u + place.x] = vec4u(0u);
  return quad;
}

@compute @workgroup_size(32, 4)
fn clear(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.y < job.size.y * (2u - job.casting) { _ = emptied(invocation.xy); }
}

// A buffer can be copied to a depth texture only as 16-bit values.
@compute @workgroup_size(32, 4)
fn pack(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.y >= job.size.y { return; }
  let depths = bitcast<vec4f>(emptied(invocation.xy));
  packed[
    (job.layer * job.size.y + invocation.y) * job.pitch / 4u + invocation.x
  ] = vec2u(pack2x16unorm(depths.xy), pack2x16unorm(depths.zw));
}

// Writes what solids/raster.wesl would have.
@compute @workgroup_size(64)
fn resolve(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if pixel.x >= job.size.x { return; }
  let cell = pixel.y * job.pitch + pixel.x;
  var depth = bitcast<f32>(atomicLoad(&cells[cell]));
  let named = atomicLoad(&cells[cell + job.pitch * job.size.y]);
  var seen = vec2u(0u);
  if named != 0u {
    let triangle = triangleOf(named - 1u);
    seen = vec2u(triangle.instance + 1u, triangle.index);
  }
  if job.merges != 0u && textureLoad(hardwareDepth, pixel, 0).x > depth {
    depth = textureLoad(hardwareDepth, pixel, 0).x;
    seen = textureLoad(hardwareVisibility, pixel, 0).xy;
  }
  textureStore(visibilityOut, pixel, vec4u(seen, 0u, 0u));
  textureStore(nearestOut, pixel, vec4f(depth));
}
