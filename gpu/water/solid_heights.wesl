// The heights that the picture's solids lie between. A mirrored ray that has left them can meet nothing more.

// The negated lowest height, and the highest, each in steps up from `lowestHeight`. Both start at 0.
var<storage, read_write> solidBounds: array<atomic<u32>, 2>;
// The same buffer, for reading once every solid has been noted.
var<storage> notedBounds: vec2u;

// In metres.
const heightStep = 0.25;
const lowestHeight = -1e6;

fn noteSolid(height: f32) {
  let steps = vec2u(clamp(vec2f(-height, height) - lowestHeight, vec2f(0.0), vec2f(1e8)) / heightStep) + 2u;
  for (var side = 0; side < 2; side++) {
    if steps[side] > atomicLoad(&solidBounds[side]) { atomicMax(&solidBounds[side], steps[side]); }
  }
}

fn solidHeights() -> vec2f {
  return (vec2f(notedBounds) * heightStep + lowestHeight) * vec2f(-1.0, 1.0);
}
