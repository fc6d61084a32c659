// Where our picture lies in the host's textures; `host-view.ts` works it out.

struct Placement {
  offset: vec2f,
  scale: vec2f,
  // The corners of the viewport, both inside it.
  first: vec2f,
  last: vec2f,
  reversed: u32,
}

var<uniform> placement: Placement;

fn hostPixel(pixel: vec2u) -> vec2u {
  return vec2u(clamp(placement.offset + (vec2f(pixel) + 0.5) * placement.scale, placement.first, placement.last));
}

fn ownPixel(point: vec2f, size: vec2u) -> vec2u {
  return min(vec2u(max((point - placement.offset) / placement.scale, vec2f(0.0))), size - 1u);
}

// From the host's depth to reversed depth, or back.
fn exchanged(stored: f32) -> f32 {
  return select(1.0 - stored, stored, placement.reversed != 0u);
}
