// Copies what merge.wesl has decided into the host's colour attachment.
import package::core::maths::coveringCorner;
import package::exchange::placement::ownPixel;

var mergedColors: texture_2d<u32>;
var mergedCoverage: texture_2d<u32>;

struct Corner {
  @builtin(position) point: vec4f,
  // 0 for the nearest surface, and 1 for what is behind it.
  @location(0) @interpolate(flat) layer: u32,
}

struct Written {
  @location(0) value: vec4f,
  @builtin(sample_mask) samples: u32,
}

@vertex
fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) layer: u32) -> Corner {
  return Corner(coveringCorner(index), layer);
}

@fragment
fn color(corner: Corner) -> Written {
  let pixel = ownPixel(corner.point.xy, textureDimensions(mergedCoverage));
  let samples = extractBits(textureLoad(mergedCoverage, pixel, 0).x, 16u * corner.layer, 16u);
  if samples == 0u { discard; }
  let both = textureLoad(mergedColors, pixel, 0);
  let bits = select(both.xy, both.zw, corner.layer == 1u);
  return Written(vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y)), samples);
}
