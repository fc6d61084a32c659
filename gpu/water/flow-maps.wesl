// Turns a flowing body's grid into the maps of current.wesl. The level is carried one cell into the dry ground, so
// that a shoreline is where the surface meets the solid itself, and not where a cell ends.
import package::core::maths::ease;
import package::water::brinks::isSheer;

struct FlowGrid {
  corner: vec2u,
  size: vec2i,
  cellSize: vec2f,
  // Words from one cell of a plane to that in the next tile across, in the next tile down, and in the next row.
  strides: vec3u,
  // Where each plane starts: those of `givenCells` and then those of `movingCells`.
  starts: array<vec4u, 2>,
  // How far the picture is from the tick before to this one.
  alpha: f32,
  time: f32,
  // The flow's `bedCeiling`, in metres.
  ceiling: f32,
}

var<uniform> grid: FlowGrid;
var<storage> givenCells: array<f32>;
var<storage> movingCells: array<f32>;
var levelOut: texture_storage_2d<rgba32float, write>;
var currentOut: texture_storage_2d<rgba16float, write>;

const bedPlane = 0u;
const displacedPlane = 1u;
const depthPlane = 2u;
const depthBeforePlane = 3u;
const velocityXPlane = 4u;
const velocityZPlane = 5u;
const foamPlane = 6u;
const wetUntilPlane = 7u;

// The simulation's own: the cells along a side of a tile, and the metres of water that make a cell wet.
override tileSide: u32;
override wetDepth: f32;
// Seconds in which wet ground loses all but 1/e of its darkness.
const dryingTime = 45.0;
// The cells either side over which a current is found to slow or to turn.
const gatheringReach = 2;

fn valueAt(plane: u32, cell: vec2i) -> f32 {
  let place = vec2u(cell);
  let at = grid.starts[plane / 4u][plane % 4u]
    + dot(vec3u(place / tileSide, place.y % tileSide), grid.strides)
    + place.x % tileSide;
  if plane < depthPlane { return givenCells[at]; }
  return movingCells[at];
}

// The water's level in a cell, and its depth.
fn waterIn(cell: vec2i) -> vec2f {
  let depth = mix(valueAt(depthBeforePlane, cell), valueAt(depthPlane, cell), grid.alpha);
  return vec2f(valueAt(bedPlane, cell) + depth + valueAt(displacedPlane, cell), depth);
}

fn velocityIn(cell: vec2i) -> vec2f {
  return 0.5 * vec2f(
    valueAt(velocityXPlane, cell) + valueAt(velocityXPlane, cell + vec2i(1, 0)),
    valueAt(velocityZPlane, cell) + valueAt(velocityZPlane, cell + vec2i(0, 1)),
  );
}

// The share of its foam that a cell shows. Fast water that runs freely draws its foam out and sheds it, so it stays
// white only where it is checked or turns in an eddy. Dry ground counts as at rest.
fn gatheringIn(cell: vec2i, speed: f32) -> f32 {
  var gradient = mat2x2f();
  for (var index = 0; index < 9; index++) {
    let offset = gatheringReach * (vec2i(index % 3, index / 3) - 1);
    let velocity = velocityIn(clamp(cell + offset, vec2i(0), grid.size - 1));
    gradient += mat2x2f(velocity * f32(offset.x), velocity * f32(offset.y));
  }
  // Each of these is a difference of speeds across the stencil, as a share of the water's own.
  let changes = vec2f(-gradient[0].x - gradient[1].y, abs(gradient[0].y - gradient[1].x))
    / (3.0 * f32(gatheringReach) * (speed + 1.0));
  let gathered = max(ease(-0.06, 0.2, changes.x), 0.8 * ease(0.35, 0.9, changes.y));
  return mix(mix(1.0, 0.5, ease(1.0, 3.5, speed)), 1.1, gathered);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let cell = vec2i(invocation.xy);
  if any(cell >= grid.size) { return; }
  let own = waterIn(cell);
  let isWet = own.y > wetDepth;
  var highest = -1e9;
  var moving = vec4f(0.0, 0.0, 0.0, 1e-9);
  var rise = vec4f(0.0, 0.0, 1e-9, 1e-9);
  var wetness = 0.0;
  var prominence = 0.0;
  for (var index = 0; index < 9; index++) {
    let other = clamp(cell + vec2i(index % 3, index / 3) - 1, vec2i(0), grid.size - 1);
    let offset = vec2f(other - cell);
    let weight = f32((2 - abs(index % 3 - 1)) * (2 - abs(index / 3 - 1))) / 16.0;
    let water = waterIn(other);
    let until = valueAt(wetUntilPlane, other);
    wetness += weight * f32(until > 0.0) * exp(-max(grid.time - until, 0.0) / dryingTime);
    if water.y <= wetDepth { continue; }
    highest = max(highest, water.x);
    let levels = vec2f(own.x, water.x);
    if isWet && any(isSheer(levels.xyxy, vec2f(own.y, water.y).xyxy, levels.yxyx, grid.cellSize.x)) { continue; }
    moving += vec4f(velocityIn(other), valueAt(foamPlane, other), 1.0) * weight * ease(0.0, 0.03, water.y);
    prominence += (own.x - water.x) * weight;
    rise += vec4f(offset * (water.x - own.x), offset * offset) * weight;
  }
  var level = vec4f(own.x, 1.0 + own.y, rise.xy / rise.zw / grid.cellSize);
  if !isWet {
    // A front runs down into the ground ahead of it. A bank or a wall leaves the water beside it level.
    level = vec4f(min(own.x - 0.1 * grid.cellSize.x, highest), select(1e-3, 1.0, own.x < highest), 0.0, 0.0);
    if highest == -1e9 { level = vec4f(min(own.x, grid.ceiling), 0.0, 0.0, 0.0); }
  }
  if moving.z > 0.0 { moving.z *= gatheringIn(cell, length(moving.xy / moving.w)); }
  // Foam gathers on a peak that stands out of its neighbours, where bare water would show the grid's facets.
  moving.z *= 1.0 + 1.2 * f32(isWet) * ease(0.1, 0.5, prominence / grid.cellSize.x);
  textureStore(levelOut, grid.corner + invocation.xy, level);
  textureStore(currentOut, grid.corner + invocation.xy, vec4f(moving.xyz / moving.w, wetness));
}
