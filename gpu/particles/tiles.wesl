// A tile's sprites are those whose bits are set in both its column and its row. So that a pixel need not read all
// those words, each tile also gets a bit for every word that is not empty, in groups of 32. If it has many groups,
// it gets a bit for each of those too, in blocks of 32.
// Optional: with no sprites, a tile has no groups.
import package::particles::sprite::spriteList;

// The words of the columns and the rows, and then each tile's groups and blocks.
var<storage> tileWords: array<u32>;

// A tile with no more groups than this has no blocks.
const fewGroups = 16u;
// A pixel visits no more sprites than this, so that no effect can hang the GPU. One that covers it counts as several.
const mostVisits = 16384u;
const visitsOfCover = 8u;

fn groupsPerTile() -> u32 {
  return (spriteList.words + 31u) / 32u;
}

fn blocksPerTile() -> u32 {
  return select((groupsPerTile() + 31u) / 32u, 0u, groupsPerTile() <= fewGroups);
}

// The columns are the first lines, and the rows come after them.
fn lineWord(line: u32, word: u32) -> u32 {
  return word * (spriteList.columns + spriteList.rows) + line;
}

fn firstGroupOf(tile: vec2u) -> u32 {
  return lineWord(0u, spriteList.words)
    + (tile.y * spriteList.columns + tile.x) * (groupsPerTile() + blocksPerTile());
}

fn spriteBits(tile: vec2u, word: u32) -> u32 {
  return tileWords[lineWord(tile.x, word)] & tileWords[lineWord(spriteList.columns + tile.y, word)];
}

// How far a tile has got through its sprites: the bits that are left of one block, of one group, and of one word.
struct Cursor {
  nextBlock: u32,
  groups: u32,
  group: u32,
  words: u32,
  word: u32,
  bits: u32,
}

// On the next sprite; it has no bits only when there is none.
fn advanced(given: Cursor, tile: vec2u) -> Cursor {
  var cursor = given;
  cursor.bits &= cursor.bits - 1u;
  if cursor.bits != 0u { return cursor; }
  while cursor.words == 0u && (cursor.groups != 0u || cursor.nextBlock < blocksPerTile()) {
    if cursor.groups == 0u {
      cursor.groups = tileWords[firstGroupOf(tile) + groupsPerTile() + cursor.nextBlock];
      cursor.nextBlock++;
      continue;
    }
    cursor.group = (max(cursor.nextBlock, 1u) - 1u) * 32u + firstTrailingBit(cursor.groups);
    cursor.groups &= cursor.groups - 1u;
    cursor.words = tileWords[firstGroupOf(tile) + cursor.group];
  }
  if cursor.words == 0u { return cursor; }
  cursor.word = cursor.group * 32u + firstTrailingBit(cursor.words);
  cursor.words &= cursor.words - 1u;
  cursor.bits = spriteBits(tile, cursor.word);
  return cursor;
}

// On the first sprite.
fn cursorAt(tile: vec2u) -> Cursor {
  return advanced(Cursor(0u, select(0u, (1u << groupsPerTile()) - 1u, blocksPerTile() == 0u), 0u, 0u, 0u, 0u), tile);
}

// The place in `sprites` that a cursor is on.
fn rankAt(cursor: Cursor) -> u32 {
  return cursor.word * 32u + firstTrailingBit(cursor.bits);
}
