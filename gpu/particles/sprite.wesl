// A particle as it lies on the screen.
// Optional: with no particles, their count is 0.

struct Sprite {
  // In pixels.
  tail: vec2f,
  head: vec2f,
  // At the tail and at the head.
  radii: vec2f,
  depths: vec2f,
  // Its radiance on the side that faces the sun is `shaded` + `sunlit`.
  sunlit: vec3f,
  opacity: f32,
  shaded: vec3f,
  shape: u32,
  grain: vec3f,
  state: f32,
  emission: vec3f,
  // Metres over which it fades as it nears a surface.
  softness: f32,
  // What it is sorted by: the bits of its least depth.
  key: u32,
}

struct SpriteList {
  count: u32,
  emitterCount: u32,
  // Each column and each row of tiles has this many words, with a bit for each sprite from nearest to furthest.
  words: u32,
  columns: u32,
  rows: u32,
  // For a camera under water, the height of the surface over it and the index of refraction; otherwise zeros.
  overhead: vec2f,
}

var<uniform> spriteList: SpriteList;
var<storage> sprites: array<Sprite>;

const tileSide = 8u;
const unseen = 0xffffffffu;

// Left, top, right and bottom, in pixels.
fn areaOf(sprite: Sprite) -> vec4f {
  return vec4f(
    min(sprite.tail - sprite.radii.x, sprite.head - sprite.radii.y),
    max(sprite.tail + sprite.radii.x, sprite.head + sprite.radii.y),
  );
}
