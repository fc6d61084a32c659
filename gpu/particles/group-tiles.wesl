// Fills `tileWords` of tiles.wesl.
import package::particles::sprite::{Sprite, spriteList, unseen, unsortedSprites};
import package::particles::tiles::{firstGroupOf, groupsPerTile, lineWord};

// Each sprite's key and number, from nearest to furthest.
var<storage> spriteOrder: array<vec2u>;
var<storage, read_write> sortedOut: array<Sprite>;
var<storage, read_write> marksOut: array<atomic<u32>>;
var<storage, read_write> tileWordsOut: array<u32>;

// Puts each sprite in its place, and marks the columns and the rows that it covers.
@compute @workgroup_size(64)
fn mark(@builtin(global_invocation_id) invocation: vec3u) {
  let rank = invocation.x;
  if rank >= spriteList.count || spriteOrder[rank].x == unseen { return; }
  let sprite = unsortedSprites[spriteOrder[rank].y];
  let tiles = sprite.tiles;
  sortedOut[rank] = sprite;
  let bit = 1u << (rank % 32u);
  for (var column = tiles.x & 0xffffu; column <= (tiles.y & 0xffffu); column++) {
    atomicOr(&marksOut[lineWord(column, rank / 32u)], bit);
  }
  for (var row = tiles.x >> 16u; row <= (tiles.y >> 16u); row++) {
    atomicOr(&marksOut[lineWord(spriteList.columns + row, rank / 32u)], bit);
  }
}

@compute @workgroup_size(8, 8, 1)
fn group(@builtin(global_invocation_id) invocation: vec3u) {
  let tile = invocation.xy;
  if tile.x >= spriteList.columns || tile.y >= spriteList.rows { return; }
  var words = 0u;
  for (var word = invocation.z * 32u; word < min(invocation.z * 32u + 32u, spriteList.words); word++) {
    let bits = tileWordsOut[lineWord(tile.x, word)] & tileWordsOut[lineWord(spriteList.columns + tile.y, word)];
    words |= u32(bits != 0u) << (word % 32u);
  }
  tileWordsOut[firstGroupOf(tile) + invocation.z] = words;
}

@compute @workgroup_size(8, 8, 1)
fn summarize(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x >= spriteList.columns || invocation.y >= spriteList.rows { return; }
  let first = firstGroupOf(invocation.xy);
  var groups = 0u;
  for (var own = invocation.z * 32u; own < min(invocation.z * 32u + 32u, groupsPerTile()); own++) {
    groups |= u32(tileWordsOut[first + own] != 0u) << (own % 32u);
  }
  tileWordsOut[first + groupsPerTile() + invocation.z] = groups;
}
