// What the mesh leaves at a pixel: one number, which is greatest for the nearest surface. Its high bits are those of
// the depth, inverted, and its low bits the body and the side. 0 is no surface.
import package::common::view::view;
import package::water::body::waterList;

struct Mark {
  depth: f32,
  body: u32,
  fromBelow: bool,
}

fn lowBits() -> u32 {
  return 0xffffffffu >> countLeadingZeros(2u * waterList.count - 1u);
}

fn packMark(mark: Mark) -> u32 {
  return (~(bitcast<u32>(mark.depth - view.near) << 1u) & ~lowBits()) | (mark.body << 1u) | u32(mark.fromBelow);
}

fn unpackMark(bits: u32) -> Mark {
  return Mark(bitcast<f32>(~(bits | lowBits()) >> 1u) + view.near, (bits & lowBits()) >> 1u, bool(bits & 1u));
}

fn markIndex(pixel: vec2u) -> u32 {
  return pixel.y * u32(view.size.x) + pixel.x;
}
