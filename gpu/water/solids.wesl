// The heights that the picture's solids lie between. A mirrored ray that has left them can meet nothing more.

// Minus the lowest, and the highest, counted up from `abyss`. Both start at 0.
var<storage, read_write> solidBounds: array<atomic<u32>, 2>;
// The same, once they are all noted.
var<storage> notedBounds: vec2u;

// Metres.
const heightStep = 0.25;
const abyss = -1e6;

fn noteSolid(height: f32) {
  let steps = vec2u(clamp(vec2f(-height, height) - abyss, vec2f(0.0), vec2f(1e8)) / heightStep) + 2u;
  for (var side = 0; side < 2; side++) {
    if steps[side] > atomicLoad(&solidBounds[side]) { atomicMax(&solidBounds[side], steps[side]); }
  }
}

fn solidHeights() -> vec2f {
  return (vec2f(notedBounds) * heightStep + abyss) * vec2f(-1.0, 1.0);
}
