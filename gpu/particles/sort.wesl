// Puts sprites in order of depth, ties in order of number, and marks the columns and rows of tiles that each covers.
// A sprite's rank is how many come before it: found within its block by counting, and in other blocks by bisection.
import package::core::view::view;
import package::particles::sprite::{Sprite, areaOf, spriteList, tileSide, unseen};

var<storage> unsorted: array<Sprite>;
// Depths, rising within each block, and which sprite each belongs to.
var<storage, read_write> blockOrder: array<vec2u>;
var<storage, read_write> sortedOut: array<Sprite>;
var<storage, read_write> tileBitsOut: array<atomic<u32>>;

const blockSize = 256u;

// Both steps spend their time waiting for memory, so they ask for several keys at once.
@compute @workgroup_size(64)
fn withinBlocks(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (
    var word = invocation.x;
    word < (spriteList.columns + spriteList.rows) * spriteList.words;
    word += groups.x * 64u
  ) {
    atomicStore(&tileBitsOut[word], 0u);
  }
  let key = unsorted[invocation.x].key;
  let start = invocation.x / blockSize * blockSize;
  var rank = start;
  for (var first = start; first < start + blockSize; first += 16u) {
    for (var other = 0u; other < 16u; other++) {
      let otherKey = unsorted[first + other].key;
      rank += u32(select(otherKey < key, otherKey <= key, first + other < invocation.x));
    }
  }
  blockOrder[rank] = vec2u(key, invocation.x);
}

fn keysAt(places: vec4u) -> vec4u {
  return vec4u(blockOrder[places.x].x, blockOrder[places.y].x, blockOrder[places.z].x, blockOrder[places.w].x);
}

@compute @workgroup_size(64)
fn acrossBlocks(@builtin(global_invocation_id) invocation: vec3u) {
  let own = blockOrder[invocation.x];
  if own.x == unseen { return; }
  var rank = invocation.x % blockSize;
  let ownStart = vec4u(invocation.x - rank);
  for (var starts = vec4u(0u, 1u, 2u, 3u) * blockSize; starts.x < spriteList.count; starts += 4u * blockSize) {
    let isOther = vec4u(starts != ownStart) * vec4u(starts < vec4u(spriteList.count));
    let firsts = starts * isOther;
    let bounds = own.x + vec4u(starts < ownStart);
    var before = vec4u(0u);
    for (var stride = blockSize / 2u; stride > 0u; stride /= 2u) {
      before += stride * vec4u(keysAt(firsts + before + stride - 1u) < bounds);
    }
    rank += dot(isOther, before + vec4u(keysAt(firsts + before) < bounds));
  }
  let sprite = unsorted[own.y];
  sortedOut[rank] = sprite;
  let tiles = vec4u(clamp(areaOf(sprite), vec4f(0.0), view.size.xyxy - 1.0)) / tileSide;
  let bit = 1u << (rank % 32u);
  for (var column = tiles.x; column <= tiles.z; column++) {
    atomicOr(&tileBitsOut[column * spriteList.words + rank / 32u], bit);
  }
  for (var row = tiles.y; row <= tiles.w; row++) {
    atomicOr(&tileBitsOut[(spriteList.columns + row) * spriteList.words + rank / 32u], bit);
  }
}
