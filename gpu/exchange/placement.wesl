// Where our picture lies in the host's textures.
import package::core::view::{skyDepth, view};

struct Placement {
  offset: vec2f,
  scale: vec2f,
  // The corners of the viewport, both inside it.
  first: vec2f,
  last: vec2f,
  planes: vec2f,
  reversed: u32,
}

var<uniform> placement: Placement;

fn hostPixel(pixel: vec2u) -> vec2u {
  return vec2u(clamp(placement.offset + (vec2f(pixel) + 0.5) * placement.scale, placement.first, placement.last));
}

fn ownPixel(point: vec2f, size: vec2u) -> vec2u {
  return min(vec2u(max((point - placement.offset) / placement.scale, vec2f(0.0))), size - 1u);
}

// The depth in metres that a value of the host's depth buffer stands for.
fn depthFrom(stored: f32) -> f32 {
  let nearness = select(1.0 - stored, stored, placement.reversed != 0u);
  let even = mix(placement.planes.y, placement.planes.x, nearness);
  if nearness <= 0.0 { return skyDepth; }
  return select(1.0 / max(even, 1.0 / skyDepth), even, view.orthographic != 0u);
}

fn storedFrom(metres: f32) -> f32 {
  let even = select(1.0 / max(metres, view.near), metres, view.orthographic != 0u);
  let nearness = saturate((even - placement.planes.y) / (placement.planes.x - placement.planes.y));
  return select(1.0 - nearness, nearness, placement.reversed != 0u);
}
