// The light of layers that have very many small, glowing particles. It is summed for each cell of the picture, with
// its least and its greatest depth, and is ordered as if half of it were at each.
// Optional: with no such layer, there are no cells.
import package::core::view::skyDepth;
import package::effects::screen::mirrorScale;

struct SpeckGrid {
  // Cells across the picture and down it. The cells of the mirror image follow.
  size: vec2u,
  // Pixels along the side of a cell.
  side: u32,
  // Depths are kept only if the picture has something to order them against.
  keepsDepths: u32,
  // The most cells that one particle may cover.
  mostCells: f32,
}

var<uniform> speckGrid: SpeckGrid;
var<storage> speckSums: array<u32>;

// Red, green and blue; the inverted bits of the least depth; and the bits of the greatest.
const speckWords = 5u;
// Sums are whole numbers, so that they do not depend on the order of adding. This stands for a radiance of 1.
const speckUnit = 16384.0;
// In place of the greatest depth, this marks a sum that was too great to hold.
const overflowed = 0xffffffffu;

fn speckGridSize(isMirrored: bool) -> vec2u {
  return select(speckGrid.size, (speckGrid.size + mirrorScale - 1u) / mirrorScale, isMirrored);
}

fn speckWord(cell: vec2u, isMirrored: bool) -> u32 {
  return speckWords
    * (u32(isMirrored) * speckGrid.size.x * speckGrid.size.y + cell.y * speckGridSize(isMirrored).x + cell.x);
}

struct Specks {
  radiance: vec3f,
  // The nearer, and the further. Both are `skyDepth` if there are none.
  depths: vec2f,
}

fn specksAt(pixel: vec2u, isMirrored: bool) -> Specks {
  if speckGrid.side == 0u { return Specks(vec3f(0.0), vec2f(skyDepth)); }
  let word = speckWord(pixel / speckGrid.side, isMirrored);
  var sum = vec3u(speckSums[word], speckSums[word + 1u], speckSums[word + 2u]);
  var depths = vec2u(~speckSums[word + 3u], speckSums[word + 4u]);
  if depths.y == overflowed {
    sum = vec3u(overflowed);
    depths.y = depths.x;
  }
  if all(sum == vec3u(0u)) { return Specks(vec3f(0.0), vec2f(skyDepth)); }
  return Specks(vec3f(sum) / speckUnit, bitcast<vec2f>(depths * speckGrid.keepsDepths));
}
