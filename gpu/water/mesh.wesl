// Rasterises the surface roughly, for which side of which body each pixel sees. Vertices slide onto ever coarser
// grids with distance (after Strugar 2009, "Continuous Distance-Dependent Level of Detail"). One that has arrived is
// then treated exactly as that grid's own vertex is, so tiles of any two levels meet without a crack.
import package::common::maths::ease;
import package::common::view::view;
import package::water::body::{turnedFrom, waters};
import package::water::waves::heaveAt;

// Places are counted in the finest grid's cells, from a point near the focus that lies on every grid.
struct Tile {
  corner: vec2f,
  // The body's focus and edges, in cells.
  focus: vec2f,
  low: vec2f,
  high: vec2f,
  // Metres in a cell, and cells between this tile's vertices.
  cell: f32,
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
}

fn cellsAway(tile: Tile, place: vec2f) -> f32 {
  return length(vec3f(place - tile.focus, (waters[tile.body].focus.y - waters[tile.body].center.y) / tile.cell));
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
  let spacing = max(1.5 * cellsAway(tile, spot) / tile.range, 1.0) * tile.cell;
  let rest = waters[tile.body].focus.xz + turnedFrom(tile.body, (spot - tile.focus) * tile.cell);
  let position = heaveAt(tile.body, rest, mat2x2f(spacing, 0.0, 0.0, spacing), true).position;
  return Corner(view.clipFromWorld * vec4f(position, 1.0), tile.body);
}

// Twice the body, counted from 1, and 1 more from below.
@fragment
fn mark(corner: Corner, @builtin(front_facing) fromAbove: bool) -> @location(0) u32 {
  return 2u * corner.body + 2u + u32(!fromAbove);
}
