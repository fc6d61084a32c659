// A tile's sprites are those whose bits are set in both its column and its row. So that a pixel need not read all
// those words, each tile also gets a bit for every word that is not empty, in groups of 32.
import package::particles::sprite::spriteList;

var<storage> tileBits: array<u32>;
var<storage, read_write> tileGroupsOut: array<u32>;

fn groupsPerTile() -> u32 {
  return (spriteList.words + 31u) / 32u;
}

fn spriteBits(tile: vec2u, word: u32) -> u32 {
  return tileBits[tile.x * spriteList.words + word] & tileBits[(spriteList.columns + tile.y) * spriteList.words + word];
}

@compute @workgroup_size(8, 8, 1)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let tile = invocation.xy;
  if tile.x >= spriteList.columns || tile.y >= spriteList.rows { return; }
  var words = 0u;
  for (var word = invocation.z * 32u; word < min(invocation.z * 32u + 32u, spriteList.words); word++) {
    words |= u32(spriteBits(tile, word) != 0u) << (word % 32u);
  }
  tileGroupsOut[(tile.y * spriteList.columns + tile.x) * groupsPerTile() + invocation.z] = words;
}
