// A tile's sprites are those whose bits are set in both its column and its row. So that a pixel need not read all
// those words, each tile also gets a bit for every word that is not empty, in groups of 32.
// Optional: with no sprites, a tile has no groups.
import package::particles::sprite::{spriteList, spriteOrder};

// The words of the columns and the rows, and then each tile's groups.
var<storage> tileWords: array<u32>;

// A pixel visits no more sprites than this, so that no effect can hang the GPU. One that covers it counts as several.
const mostVisits = 16384u;
const visitsOfCover = 8u;

fn groupsPerTile() -> u32 {
  return (spriteList.words + 31u) / 32u;
}

// The columns are the first lines, and the rows come after them.
fn lineWord(line: u32, word: u32) -> u32 {
  return word * (spriteList.columns + spriteList.rows) + line;
}

fn firstGroupOf(tile: vec2u) -> u32 {
  return lineWord(0u, spriteList.words) + (tile.y * spriteList.columns + tile.x) * groupsPerTile();
}

fn spriteBits(tile: vec2u, word: u32) -> u32 {
  return tileWords[lineWord(tile.x, word)] & tileWords[lineWord(spriteList.columns + tile.y, word)];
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
  return tileWords[firstGroupOf(tile) + group];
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

// The key and the number of the sprite that a cursor is on.
fn entryAt(cursor: Cursor) -> vec2u {
  return spriteOrder[cursor.word * 32u + firstTrailingBit(cursor.bits)];
}
