// Places the vertices of the surface's rough mesh. They slide onto ever coarser grids with distance (after Strugar
// 2009, "Continuous Distance-Dependent Level of Detail"). One that has arrived is then treated exactly as that grid's
// own vertex is, so tiles of any two levels meet without a crack.
import package::core::maths::ease;
import package::core::view::{pixelSize, view};
import package::water::body::{turnedFrom, waters};
import package::water::current::{Current, currentAt, flows};
import package::water::waves::{fromAll, sampleWaves};

// Places are counted in the finest grid's cells, from a point near the focus that lies on every grid.
struct Lattice {
  // The body's focus and edges.
  focus: vec2f,
  low: vec2f,
  high: vec2f,
  // Metres in a cell.
  cell: vec2f,
  // The cells from the focus up or down to the surface.
  lift: f32,
  // A grid is used out to this many of its own strides.
  range: f32,
  side: u32,
}

// One for each body.
var<storage> lattices: array<Lattice>;
// A tile's corner, the cells between its vertices, and its body.
var<storage> tiles: array<vec4f>;
// Pixels times `pixelSize`; depth; and the body counted from 1, or 0 over ground that is far from any flowing water.
var<storage, read_write> verticesOut: array<vec4f>;

// Waves are sampled as if vertices were this many times as far apart as at the end of their grid.
const sampleSpread = 1.5;

fn cellsAway(lattice: Lattice, place: vec2f) -> f32 {
  return length(vec3f(place - lattice.focus, lattice.lift));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let tile = tiles[invocation.y];
  let body = u32(tile.w);
  let lattice = lattices[body];
  let across = lattice.side + 1u;
  if invocation.x >= across * across { return; }
  var spot = tile.xy + vec2f(vec2u(invocation.x % across, invocation.x / across)) * tile.z;
  for (var stride = tile.z; stride < 1e9; stride *= 2.0) {
    let share = ease(0.7, 0.99, cellsAway(lattice, spot) / (lattice.range * stride));
    spot -= share * (spot - floor(spot / (2.0 * stride)) * 2.0 * stride);
    if share < 1.0 { break; }
  }
  spot = clamp(spot, lattice.low, lattice.high);
  let rest = waters[body].focus.xz + turnedFrom(body, (spot - lattice.focus) * lattice.cell);
  var bodyNumber = tile.w + 1.0;
  var current = Current();
  if flows(body) {
    current = currentAt(body, rest);
    if current.known < 0.05 { bodyNumber = 0.0; }
  }
  let spacing = max(sampleSpread * cellsAway(lattice, spot) / lattice.range, 1.0) * lattice.cell.x;
  let position = sampleWaves(body, rest, mat2x2f(spacing, 0.0, 0.0, spacing), fromAll, current).position;
  let depth = dot(position, view.forward);
  let place = vec2f(dot(position, view.right), -dot(position, view.up)) + 0.5 * view.size * pixelSize(depth);
  verticesOut[invocation.y * across * across + invocation.x] = vec4f(place, depth, bodyNumber);
}
