// Fills `tileWords` of tiles.wesl.
import package::particles::sprite::{spriteList, spriteOrder, sprites, unseen};
import package::particles::tiles::{firstGroupOf, lineWord};

var<storage, read_write> marksOut: array<atomic<u32>>;
var<storage, read_write> tileWordsOut: array<u32>;

// Marks the columns and the rows that each sprite covers.
@compute @workgroup_size(64)
fn mark(@builtin(global_invocation_id) invocation: vec3u) {
  let rank = invocation.x;
  if rank >= spriteList.count || spriteOrder[rank].x == unseen { return; }
  let tiles = sprites[spriteOrder[rank].y].tiles;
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
