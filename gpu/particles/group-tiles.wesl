// Fills `tileGroups` of tiles.wesl.
import package::particles::sprite::spriteList;
import package::particles::tiles::{groupsPerTile, spriteBits};

var<storage, read_write> tileGroupsOut: array<u32>;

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
