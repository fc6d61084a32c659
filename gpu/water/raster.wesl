// Rasterises the mesh in compute, which on some cards is many times as fast as a render pass. Triangles are tested in
// homogeneous coordinates and so need no clipping (Olano and Greer 1997, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates"). The nearest wins by atomicMax, so the order of the work does not matter.
import package::common::view::{pixelSize, view};
import package::water::marks::{Mark, markIndex, packMark};

struct Batch {
  side: u32,
  quads: u32,
  // That `fill` is run with: a multiple of the most lanes.
  threads: u32,
}

// Quads that are too large for one thread: middling ones from the front of the list, and huge ones from its back.
struct Backlog {
  counts: array<atomic<u32>, 2>,
  quads: array<u32>,
}

var<uniform> batch: Batch;
// As mesh.wesl leaves them.
var<storage> vertices: array<vec4f>;
var<storage, read_write> backlog: Backlog;
var<storage, read_write> marksOut: array<atomic<u32>>;

// The threads that share a middling quad and a huge one. Each also takes over at a box of that many pixels.
const lanesFor = vec2u(32u, 4096u);
// Pixels by which triangles overlap, so that rounding leaves no pinhole.
const overlap = 0.01;

struct Quad {
  corners: mat4x4f,
  // The pixels that it may cover.
  first: vec2f,
  size: vec2u,
  body: u32,
}

fn quadAt(number: u32) -> Quad {
  let row = number / batch.side;
  let near = number + row + row / batch.side * (batch.side + 1u);
  let far = near + batch.side + 1u;
  var corners = mat4x4f(vertices[near], vertices[far], vertices[far + 1u], vertices[near + 1u]);
  var low = view.size;
  var high = vec2f(0.0);
  var mark = 0.0;
  for (var index = 0; index < 4; index++) {
    let corner = corners[index];
    mark = max(mark, corner.w);
    if corner.z <= view.near { continue; }
    low = min(low, corner.xy / pixelSize(corner.z));
    high = max(high, corner.xy / pixelSize(corner.z));
    for (var other = 0; other < 4; other++) {
      if corners[other].z > view.near { continue; }
      let cut = mix(corner.xy, corners[other].xy, (corner.z - view.near) / (corner.z - corners[other].z)) / pixelSize(view.near);
      low = min(low, cut);
      high = max(high, cut);
    }
  }
  let first = max(ceil(low - 0.5 - overlap), vec2f(0.0));
  let end = min(floor(high + 0.5 + overlap), view.size);
  return Quad(corners, first, vec2u(max(end - first, vec2f(0.0))) * u32(mark > 0.0), u32(mark) - 1u);
}

// Draws every `lanes`th pixel of a quad's box.
fn draw(quad: Quad, lane: u32, lanes: u32) {
  // Measured from the box, since products of large coordinates would cancel.
  var points: mat4x3f;
  for (var index = 0; index < 4; index++) {
    let scale = pixelSize(quad.corners[index].z);
    points[index] = vec3f(quad.corners[index].xy - (quad.first + 0.5) * scale, scale);
  }
  for (var half = 1; half < 3; half++) {
    let second = select(points[2], points[1], half == 1);
    let third = select(points[3], points[2], half == 1);
    let depths = vec3f(quad.corners[0].z, select(vec2f(quad.corners[2].z, quad.corners[3].z), vec2f(quad.corners[1].z, quad.corners[2].z), half == 1));
    let facing = sign(dot(points[0], cross(second - points[0], third - points[0])));
    let edges = mat3x3f(cross(second, third - second), cross(third, points[0] - third), cross(points[0], second - points[0])) * facing;
    let slack = -overlap * vec3f(length(edges[0].xy), length(edges[1].xy), length(edges[2].xy));
    for (var index = lane; index < quad.size.x * quad.size.y; index += lanes) {
      let offset = vec2u(index % quad.size.x, index / quad.size.x);
      let sides = vec3f(vec2f(offset), 1.0) * edges;
      if any(sides <= slack) { continue; }
      let shares = max(sides, vec3f(1e-30));
      let depth = dot(shares / (shares.x + shares.y + shares.z), depths);
      if depth > view.near && depth < view.far { atomicMax(&marksOut[markIndex(vec2u(quad.first) + offset)], packMark(Mark(depth, quad.body, facing > 0.0))); }
    }
  }
}

fn slotOf(kind: u32, place: u32) -> u32 {
  return select(place, batch.quads - 1u - place, kind == 1u);
}

// Draws the small quads, and lists the others.
@compute @workgroup_size(64)
fn sift(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x >= batch.quads { return; }
  let quad = quadAt(invocation.x);
  let area = quad.size.x * quad.size.y;
  if area >= lanesFor.y { backlog.quads[slotOf(1u, atomicAdd(&backlog.counts[1], 1u))] = invocation.x; }
  else if area >= lanesFor.x { backlog.quads[atomicAdd(&backlog.counts[0], 1u)] = invocation.x; }
  else if area > 0u { draw(quad, 0u, 1u); }
}

@compute @workgroup_size(64)
fn fill(@builtin(global_invocation_id) invocation: vec3u) {
  for (var kind = 0u; kind < 2u; kind++) {
    let lanes = lanesFor[kind];
    let count = atomicLoad(&backlog.counts[kind]);
    for (var place = invocation.x / lanes; place < count; place += batch.threads / lanes) {
      draw(quadAt(backlog.quads[slotOf(kind, place)]), invocation.x % lanes, lanes);
    }
  }
}
