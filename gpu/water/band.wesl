// The rows of the picture that are being drawn. A very large picture is drawn in several bands, since a buffer with two
// words for each of its pixels would be more than a device can bind.
import package::core::view::view;

struct Band {
  firstRow: u32,
  endRow: u32,
}

var<uniform> band: Band;

// A band's buffer also has this many rows above it and below it, for spray that is spread from its neighbours.
const marginRows = 2u;

fn outsideBand(pixel: vec2u) -> bool {
  return pixel.x >= u32(view.size.x) || pixel.y >= band.endRow;
}

fn isInBuffer(pixel: vec2u) -> bool {
  return pixel.y + marginRows >= band.firstRow && pixel.y < band.endRow + marginRows;
}

fn bandIndex(pixel: vec2u) -> u32 {
  return (pixel.y + marginRows - band.firstRow) * u32(view.size.x) + pixel.x;
}
