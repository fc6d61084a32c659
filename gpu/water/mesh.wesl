// Rasterises the surface roughly, for which side of which body each pixel sees. Vertices slide onto ever coarser
// grids with distance (after Strugar 2009, "Continuous Distance-Dependent Level of Detail"). One that has arrived is
// then treated exactly as that grid's own vertex is, so tiles of any two levels meet without a crack.
import package::common::maths::ease;
import package::common::view::view;
import package::water::body::{turnedFrom, waters};
import package::water::current::{currentAt, flows};
import package::water::waves::{fromAll, heaveAt};

// Places are counted in the finest grid's cells, from a point near the focus that lies on every grid.
struct Tile {
  corner: vec2f,
  // The body's focus and edges, in cells.
  focus: vec2f,
  low: vec2f,
  high: vec2f,
  // Metres in a cell.
  cell: vec2f,
  // Cells from the focus up or down to the surface, and between this tile's vertices.
  lift: f32,
  stride: f32,
  // A grid is used out to this many of its own strides.
  range: f32,
  side: u32,
  body: u32,
}

var<storage> tiles: array<Tile>;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) body: u32,
  // 0 over ground that is far from any flowing water.
  @location(1) known: f32,
}

fn cellsAway(tile: Tile, place: vec2f) -> f32 {
  return length(vec3f(place - tile.focus, tile.lift));
}

@vertex
fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Corner {
  let tile = tiles[number];
  var spot = tile.corner + vec2f(vec2u(index % (tile.side + 1u), index / (tile.side + 1u))) * tile.stride;
  for (var stride = tile.stride; stride < 1e9; stride *= 2.0) {
    let share = ease(0.7, 0.99, cellsAway(tile, spot) / (tile.range * stride));
    spot -= share * (spot - floor(spot / (2.0 * stride)) * 2.0 * stride);
    if share < 1.0 { break; }
  }
  spot = clamp(spot, tile.low, tile.high);
  let spacing = max(1.5 * cellsAway(tile, spot) / tile.range, 1.0) * tile.cell.x;
  let rest = waters[tile.body].focus.xz + turnedFrom(tile.body, (spot - tile.focus) * tile.cell);
  if flows(tile.body) {
    let current = currentAt(tile.body, rest);
    return Corner(view.clipFromWorld * vec4f(rest.x, current.level, rest.y, 1.0), tile.body, current.known);
  }
  let position = heaveAt(tile.body, rest, mat2x2f(spacing, 0.0, 0.0, spacing), fromAll).position;
  return Corner(view.clipFromWorld * vec4f(position, 1.0), tile.body, 1.0);
}

// Twice the body, counted from 1, and 1 more from below.
@fragment
fn mark(corner: Corner, @builtin(front_facing) fromAbove: bool) -> @location(0) u32 {
  if corner.known < 0.05 { discard; }
  return 2u * corner.body + 2u + u32(!fromAbove);
}
