// A tile's sprites are those whose bits are set in both its column and its row. So that a pixel need not read all
// those words, each tile also gets a bit for every word that is not empty, in groups of 32.
// Optional: with no sprites, a tile has no groups.
import package::particles::sprite::spriteList;

var<storage> tileBits: array<u32>;
var<storage> tileGroups: array<u32>;

fn groupsPerTile() -> u32 {
  return (spriteList.words + 31u) / 32u;
}

fn spriteBits(tile: vec2u, word: u32) -> u32 {
  return tileBits[tile.x * spriteList.words + word] & tileBits[(spriteList.columns + tile.y) * spriteList.words + word];
}

// How far a tile has got through its sprites: the bits that are left of one group, and of one word.
struct Cursor {
  group: u32,
  words: u32,
  word: u32,
  bits: u32,
}

fn groupAt(tile: vec2u, group: u32) -> u32 {
  if group >= groupsPerTile() { return 0u; }
  return tileGroups[(tile.y * spriteList.columns + tile.x) * groupsPerTile() + group];
}

fn cursorAt(tile: vec2u) -> Cursor {
  return Cursor(0u, groupAt(tile, 0u), 0u, 0u);
}

// On the next sprite; it has no bits only when there is none.
fn settled(given: Cursor, tile: vec2u) -> Cursor {
  var cursor = given;
  if cursor.bits != 0u { return cursor; }
  while cursor.words == 0u && cursor.group + 1u < groupsPerTile() {
    cursor.group++;
    cursor.words = groupAt(tile, cursor.group);
  }
  if cursor.words == 0u { return cursor; }
  let word = cursor.group * 32u + firstTrailingBit(cursor.words);
  return Cursor(cursor.group, cursor.words & (cursor.words - 1u), word, spriteBits(tile, word));
}
