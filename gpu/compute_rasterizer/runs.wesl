// Numbers the triangles that each view draws, one after another through its draws.
import package::solids::draws::{DrawArguments, drawList, draws, firstVisible};

// The triangles of one draw in one view.
struct Run {
  firstTriangle: u32,
  meshTriangles: u32,
  firstVisible: u32,
  doubleSided: u32,
}

// Where a view's draws are in `chosenDraws`, and its runs in `runsOut`. Each list has one spare place at its end.
struct Span {
  first: u32,
  count: u32,
}

var<storage> spans: array<Span>;
var<storage> chosenDraws: array<u32>;
var<storage> drawArguments: array<DrawArguments>;
var<storage, read_write> runsOut: array<Run>;

const lanes = 64u;
var<workgroup> laneTotals: array<u32, lanes>;

fn trianglesIn(viewIndex: u32, draw: u32) -> u32 {
  let given = drawArguments[viewIndex * drawList.drawCount + draw];
  return given.indexCount / 3u * given.instanceCount;
}

// One workgroup for each view. Each lane sums its share of the draws, and then adds the sums of the lanes before it.
@compute @workgroup_size(lanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let viewIndex = group.y;
  let span = spans[viewIndex];
  let share = (span.count + lanes - 1u) / lanes;
  let range = span.first + min(vec2u(lane, lane + 1u) * share, vec2u(span.count));
  var total = 0u;
  for (var run = range.x; run < range.y; run++) { total += trianglesIn(viewIndex, chosenDraws[run]); }
  laneTotals[lane] = total;
  workgroupBarrier();

  var first = 0u;
  for (var other = 0u; other < lane; other++) { first += laneTotals[other]; }
  for (var run = range.x; run < range.y; run++) {
    let draw = chosenDraws[run];
    runsOut[run] = Run(first, draws[draw].indexCount / 3u, firstVisible(viewIndex, draw), draws[draw].doubleSided);
    first += trianglesIn(viewIndex, draw);
  }
  if lane == lanes - 1u { runsOut[span.first + span.count].firstTriangle = first; }
}
