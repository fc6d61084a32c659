// What the rasterised mesh leaves at a pixel: one number, which is greatest for the nearest surface. Its high bits are
// those of the depth, inverted, and its low bits the body and the side. 0 is no surface.
import package::core::view::view;
import package::water::body::waterList;

struct MeshSample {
  depth: f32,
  body: u32,
  fromBelow: bool,
}

fn lowBits() -> u32 {
  return 0xffffffffu >> countLeadingZeros(2u * waterList.count - 1u);
}

fn packMeshSample(nearest: MeshSample) -> u32 {
  return (~(bitcast<u32>(nearest.depth - view.near) << 1u) & ~lowBits()) | (nearest.body << 1u)
    | u32(nearest.fromBelow);
}

fn unpackMeshSample(bits: u32) -> MeshSample {
  return MeshSample(bitcast<f32>(~(bits | lowBits()) >> 1u) + view.near, (bits & lowBits()) >> 1u, bool(bits & 1u));
}
