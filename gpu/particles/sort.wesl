// Puts sprites in order of depth, ties in order of number, and marks the columns and rows of tiles that each covers.
// A sprite's rank is how many come before it: found within its block by counting, and in other blocks by bisection.
import package::common::view::view;
import package::particles::sprite::{Sprite, spriteList, tileSide};

var<storage> unsorted: array<Sprite>;
// Depths, rising within each block, and which sprite each belongs to.
var<storage, read_write> blockOrder: array<vec2u>;
var<storage, read_write> keysOut: array<u32>;
// The same, four at a time.
var<storage> keys: array<vec4u>;
var<storage, read_write> sortedOut: array<Sprite>;
var<storage, read_write> tileBitsOut: array<atomic<u32>>;

const blockSize = 256u;
const unseen = 0xffffffffu;

// Left, top, right and bottom, in pixels.
fn areaOf(sprite: Sprite) -> vec4f {
  return vec4f(min(sprite.tail - sprite.radii.x, sprite.head - sprite.radii.y), max(sprite.tail + sprite.radii.x, sprite.head + sprite.radii.y));
}

// Positive floats are ordered like their bits.
fn keyOf(number: u32) -> u32 {
  if number >= spriteList.count { return unseen; }
  let sprite = unsorted[number];
  let area = areaOf(sprite);
  let shows = sprite.opacity > 0.001 && all(area.xy < view.size) && all(area.zw > vec2f(0.0));
  return select(unseen, bitcast<u32>(sprite.depths.x + sprite.depths.y), shows);
}

@compute @workgroup_size(64)
fn findKeys(@builtin(global_invocation_id) invocation: vec3u) {
  keysOut[invocation.x] = keyOf(invocation.x);
}

@compute @workgroup_size(64)
fn withinBlocks(@builtin(global_invocation_id) invocation: vec3u) {
  let key = keys[invocation.x / 4u][invocation.x % 4u];
  let start = invocation.x / blockSize * blockSize;
  var rank = start;
  for (var first = start; first < start + blockSize; first += 4u) {
    let others = keys[first / 4u];
    let isEarlier = first + vec4u(0u, 1u, 2u, 3u) < vec4u(invocation.x);
    rank += dot(vec4u(select(others < vec4u(key), others <= vec4u(key), isEarlier)), vec4u(1u));
  }
  blockOrder[rank] = vec2u(key, invocation.x);
}

@compute @workgroup_size(64)
fn acrossBlocks(@builtin(global_invocation_id) invocation: vec3u) {
  let own = blockOrder[invocation.x];
  if own.x == unseen { return; }
  var rank = invocation.x % blockSize;
  for (var start = 0u; start < spriteList.count; start += blockSize) {
    let isEarlier = start + blockSize <= invocation.x;
    if !isEarlier && start <= invocation.x { continue; }
    let bound = own.x + u32(isEarlier);
    var before = 0u;
    for (var stride = blockSize / 2u; stride > 0u; stride /= 2u) {
      before += select(0u, stride, blockOrder[start + before + stride - 1u].x < bound);
    }
    rank += before + u32(blockOrder[start + before].x < bound);
  }
  let sprite = unsorted[own.y];
  sortedOut[rank] = sprite;
  let tiles = vec4u(clamp(areaOf(sprite), vec4f(0.0), view.size.xyxy - 1.0)) / tileSide;
  let bit = 1u << (rank % 32u);
  for (var column = tiles.x; column <= tiles.z; column++) { atomicOr(&tileBitsOut[column * spriteList.words + rank / 32u], bit); }
  for (var row = tiles.y; row <= tiles.w; row++) { atomicOr(&tileBitsOut[(spriteList.columns + row) * spriteList.words + rank / 32u], bit); }
}
