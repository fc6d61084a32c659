// Rasterises the mesh in compute, which on some cards is many times as fast as a render pass. Triangles are tested in
// homogeneous coordinates and so need no clipping (Olano and Greer 1997, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates"). The nearest wins by atomicMax, so the order of the work does not matter.
import package::core::view::{pixelSize, view};
import package::water::band::{bandIndex, isInBuffer};
import package::water::body::dynamicCount;
import package::water::mesh_samples::{MeshSample, packMeshSample};

struct Batch {
  side: u32,
  quads: u32,
  // The number of invocations that `drawLarge` is run with. It is a multiple of the most lanes.
  threads: u32,
}

// Quads that are too large for one thread: middling ones from the front of the list, and huge ones from its back.
struct LargeQuads {
  counts: array<atomic<u32>, 2>,
  quads: array<u32>,
}

var<uniform> batch: Batch;
// The vertices that mesh.wesl has placed.
var<storage> vertices: array<vec4f>;
var<storage, read_write> largeQuads: LargeQuads;
var<storage, read_write> meshSamplesOut: array<atomic<u32>>;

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
  let corners = mat4x4f(vertices[near], vertices[far], vertices[far + 1u], vertices[near + 1u]);
  let parts = transpose(corners);
  let bodyNumber = max(max(parts[3].x, parts[3].y), max(parts[3].z, parts[3].w));
  var low = view.size;
  var high = vec2f(0.0);
  for (var index = 0; index < 4; index++) {
    if corners[index].z <= view.near { continue; }
    low = min(low, corners[index].xy / pixelSize(corners[index].z));
    high = max(high, corners[index].xy / pixelSize(corners[index].z));
  }
  if any(parts[2] <= vec4f(view.near)) && any(parts[2] > vec4f(view.near)) {
    // The box also takes in where the near plane cuts the line between any two corners.
    for (var pair = 0u; pair < dynamicCount(16u); pair++) {
      let before = vertices[select(near, far, bool(pair & 1u)) + ((pair >> 1u) & 1u)];
      let behind = vertices[select(near, far, bool(pair & 4u)) + (pair >> 3u)];
      if before.z <= view.near || behind.z > view.near { continue; }
      let cut = mix(before.xy, behind.xy, (before.z - view.near) / (before.z - behind.z)) / pixelSize(view.near);
      low = min(low, cut);
      high = max(high, cut);
    }
  }
  let first = max(ceil(low - 0.5 - overlap), vec2f(0.0));
  let end = min(floor(high + 0.5 + overlap), view.size);
  return Quad(corners, first, vec2u(max(end - first, vec2f(0.0))) * u32(bodyNumber > 0.0), u32(bodyNumber) - 1u);
}

// A pixel times the first three columns gives each corner's share, which is above 0 inside. The last is 1 from below.
fn edgesOf(first: vec3f, second: vec3f, third: vec3f) -> mat4x3f {
  let facing = sign(dot(first, cross(second - first, third - first)));
  return mat4x3f(cross(second, third - second), cross(third, first - third), cross(first, second - first), vec3f(1.0))
    * facing;
}

// Draws every `lanes`th pixel of a quad's box.
fn draw(quad: Quad, lane: u32, lanes: u32) {
  // Measured from the box, since products of large coordinates would cancel.
  var points: mat4x3f;
  for (var index = 0; index < 4; index++) {
    let scale = pixelSize(quad.corners[index].z);
    points[index] = vec3f(quad.corners[index].xy - (quad.first + 0.5) * scale, scale);
  }
  let halves = array(edgesOf(points[0], points[1], points[2]), edgesOf(points[0], points[2], points[3]));
  let depths = transpose(quad.corners)[2];
  let stride = vec2u(lanes % quad.size.x, lanes / quad.size.x);
  for (var offset = vec2u(lane % quad.size.x, lane / quad.size.x); offset.y < quad.size.y;) {
    var bits = 0u;
    for (var half = 0; half < 2; half++) {
      let edges = halves[half];
      let sides = vec3f(vec2f(offset), 1.0) * edges;
      let slack = overlap * (abs(transpose(edges)[0].xyz) + abs(transpose(edges)[1].xyz));
      if any(sides.xyz <= -slack) { continue; }
      let shares = max(sides.xyz, vec3f(1e-30));
      let depth = dot(shares / (shares.x + shares.y + shares.z), select(depths.xzw, depths.xyz, half == 0));
      if depth > view.near && depth < view.far {
        bits = max(bits, packMeshSample(MeshSample(depth, quad.body, edges[3].x > 0.0)));
      }
    }
    let pixel = vec2u(quad.first) + offset;
    if bits != 0u && isInBuffer(pixel) { atomicMax(&meshSamplesOut[bandIndex(pixel)], bits); }
    offset += stride;
    if offset.x >= quad.size.x { offset = vec2u(offset.x - quad.size.x, offset.y + 1u); }
  }
}

fn slotOf(kind: u32, place: u32) -> u32 {
  return select(place, batch.quads - 1u - place, kind == 1u);
}

// Draws the small quads, and lists the others.
@compute @workgroup_size(64)
fn drawSmall(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x >= batch.quads { return; }
  let quad = quadAt(invocation.x);
  let area = quad.size.x * quad.size.y;
  if area >= lanesFor.y { largeQuads.quads[slotOf(1u, atomicAdd(&largeQuads.counts[1], 1u))] = invocation.x; }
  else if area >= lanesFor.x { largeQuads.quads[atomicAdd(&largeQuads.counts[0], 1u)] = invocation.x; }
  else if area > 0u { draw(quad, 0u, 1u); }
}

@compute @workgroup_size(64)
fn drawLarge(@builtin(global_invocation_id) invocation: vec3u) {
  for (var kind = 0u; kind < 2u; kind++) {
    let lanes = lanesFor[kind];
    let count = atomicLoad(&largeQuads.counts[kind]);
    for (var place = invocation.x / lanes; place < count; place += batch.threads / lanes) {
      draw(quadAt(largeQuads.quads[slotOf(kind, place)]), invocation.x % lanes, lanes);
    }
  }
}
