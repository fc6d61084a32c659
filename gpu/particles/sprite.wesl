// A particle, or one part of one, as it lies on the screen.
// Optional: with no particles, their count is 0.

// These three are capsules. `first` is the tail and the head, and `second` their radii and their depths.
// A billboard's `third` is the matrix from the screen to its own axes.
const billboardForm = 0u;
const streakForm = 1u;
// It runs to the next sprite. `third` is the ribbon's heading at both ends; zero where the ribbon ends.
const segmentForm = 2u;
// These three lie in a plane of the world. `first` is its origin, and `second` and `third` measure along its axes.
// `first.w` is its radius in pixels, and `second.w` the thickness of a ring.
const quadForm = 3u;
const sectorForm = 4u;
const triangleForm = 5u;

// It has all that a plain sprite is drawn from, since a pixel's time goes in waiting for one load after another.
struct Sprite {
  first: vec4f,
  second: vec4f,
  third: vec4f,
  // Its form, its pattern and its blend, a byte each; and then 1 if its look has an image, a shader or a rim.
  style: u32,
  // What it is sorted by: the bits of its depth.
  key: u32,
  // Metres over which it fades as it nears a surface.
  softness: f32,
  noiseScale: f32,
  // Its radiance on the side that faces the sun is `shaded` + `sunlit`.
  sunlit: vec3f,
  opacity: f32,
  shaded: vec3f,
  // The share of its light that the fog lets through.
  clearness: f32,
  emission: vec3f,
  heat: f32,
  grain: vec3f,
  erosion: f32,
  // As half floats.
  flameColor: vec2u,
  distortion: f32,
  // Its place before the sort.
  number: u32,
  // Those of a triangle's corners.
  normals: vec3u,
  part: u32,
  // The first and the last tile that it covers, each as a column and a row of 16 bits.
  tiles: vec2u,
  frame: f32,
  layer: u32,
  age: f32,
  life: f32,
  random: f32,
  along: f32,
}

struct SpriteList {
  // The mirror images of the particles, if there are any, come after them all.
  particleCount: u32,
  count: u32,
  // Each column and each row of tiles has this many words, with a bit for each sprite from nearest to furthest.
  words: u32,
  columns: u32,
  // The rows of the picture, and those together with the rows of its mirror image.
  pictureRows: u32,
  rows: u32,
}

var<uniform> spriteList: SpriteList;
// From nearest to furthest, and by their numbers.
var<storage> sprites: array<Sprite>;
var<storage> unsortedSprites: array<Sprite>;

const tileSide = 8u;
const unseen = 0xffffffffu;
// Pixels. A shorter axis has no direction of its own.
const shortestAxis = 0.01;
// As in components/effects/meshes.ts.
const ringSectors = 16.0;

fn formOf(sprite: Sprite) -> u32 {
  return sprite.style & 255u;
}
