// A draw is one mesh, and the instances that may be drawn with it, which are its candidates. Each view gets a list of
// the candidates that it sees. The lists keep the candidates' order, so a picture never depends on that of threads.

struct Draw {
  // Candidates are numbered through all draws, in words of 32. Each draw starts a new word.
  firstWord: u32,
  // Where its instances are listed in `members`.
  firstMember: u32,
  memberCount: u32,
  indexCount: u32,
  firstIndex: u32,
  baseVertex: u32,
  // A curved shape has a draw for each level of detail. This is the segments round this one's mesh, or else 0.
  segments: u32,
  doubleSided: u32,
}

// The arguments of `drawIndexedIndirect`. The first four are also those of `drawIndirect`.
struct DrawArguments {
  indexCount: u32,
  instanceCount: u32,
  firstIndex: u32,
  baseVertex: u32,
  firstInstance: u32,
}

struct DrawList {
  drawCount: u32,
  wordCount: u32,
}

var<uniform> drawList: DrawList;
var<storage> draws: array<Draw>;

const candidatesPerWord = 32u;

// Where a view's list for a draw starts, among the lists of visible instances.
fn firstVisible(viewIndex: u32, draw: u32) -> u32 {
  return (viewIndex * drawList.wordCount + draws[draw].firstWord) * candidatesPerWord;
}
