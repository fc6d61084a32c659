// Chooses each substep's length and the blocks that it runs on, as `Solver.advance` does, so that a whole tick needs no
// word from the CPU. Substeps that are queued beyond the end of the tick find no block flagged, and do nothing.

struct Pace {
  blockCounts: vec2u,
  pitch: u32,
  // Of the grid's first cell, in `demands`.
  firstDemand: u32,
  // Of the substep's length, in `values`.
  stepAt: u32,
  tickParts: u32,
  // Seconds in one of those.
  part: f32,
  leastDemand: f32,
  mostDemand: f32,
}

struct Report {
  // The generated stages bind this word alone.
  largest: atomic<u32>,
  // The CPU's own number for a request, by which it knows that the work was done.
  serial: u32,
  partsDone: u32,
  substeps: u32,
  isRunning: u32,
  isRefused: u32,
}

var<uniform> pace: Pace;
var<storage, read_write> report: Report;
var<storage, read_write> values: array<f32>;
var<storage, read_write> blocks: array<u32>;
// These two have a byte for each block: the CPU's flags, and whether it may have changed in this tick.
var<storage> marks: array<u32>;
var<storage, read_write> changed: array<atomic<u32>>;
var<storage> demands: array<f32>;

// `gates` in kernels.ts.
override picked: u32;
override awake: u32;
override stirred: u32;
override reshaped: u32;
override recent: u32;
override poured: u32;
override bordering: u32;
override measured: u32;
override running: u32;
override pouring: u32;
override stained: u32;
override blockSide: u32;

fn noteChange(index: u32) {
  atomicOr(&changed[index / 4u], 1u << (index % 4u * 8u));
}

@compute @workgroup_size(8, 8)
fn begin(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= pace.blockCounts) { return; }
  let index = id.y * pace.blockCounts.x + id.x;
  let before = blocks[index];
  let marked = extractBits(marks[index / 4u], index % 4u * 8u, 8u) & (stirred | reshaped | poured | bordering);
  let flags = (before & (awake | stirred | reshaped)) | marked;
  blocks[index] = flags | select(0u, measured, (flags & (awake | stirred)) != 0u);
  // Its `depthBefore` has just been written.
  if 0u != (before & recent) { noteChange(index); }
}

// `isRefused` is 0 where it is used as a fence.
@compute @workgroup_size(1)
fn choose() {
  report.isRunning = 0u;
  let left = pace.tickParts - report.partsDone;
  if left == 0u || report.isRefused != 0u { return; }
  let demand = max(atomicExchange(&report.largest, 0u), bitcast<u32>(pace.leastDemand));
  if demand > bitcast<u32>(pace.mostDemand) {
    report.isRefused = 1u;
    return;
  }
  let seconds = bitcast<f32>(bitcast<u32>(f32(left) * pace.part) | report.isRefused);
  let count = u32(ceil(seconds * bitcast<f32>(demand)));
  let parts = (left + count - 1u) / count;
  values[pace.stepAt] = f32(parts) * pace.part;
  report.partsDone += parts;
  report.substeps++;
  report.isRunning = 1u;
}

// A substep changes no cell but those with a demand, and those beside them.
fn hasDemand(place: vec2u) -> bool {
  let corner = pace.firstDemand + place.y * blockSide * pace.pitch + place.x * blockSide - pace.pitch - 1u;
  for (var row = 0u; row < blockSide + 2u; row++) {
    var most = 0.0;
    for (var column = 0u; column < blockSide + 2u; column++) {
      most = max(most, demands[corner + row * pace.pitch + column]);
    }
    if most > 0.0 { return true; }
  }
  return false;
}

@compute @workgroup_size(8, 8)
fn wake(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= pace.blockCounts) { return; }
  let index = id.y * pace.blockCounts.x + id.x;
  let before = blocks[index];
  var flags = before & (awake | recent | poured | bordering | stained);
  if report.isRunning != 0u {
    let isLast = report.partsDone == pace.tickParts;
    if 0u != (before & (stirred | poured | bordering)) || hasDemand(id.xy) {
      flags |= awake | recent | running | select(measured, 0u, isLast) | select(0u, pouring, (before & poured) != 0u);
      if 0u == (before & recent) { noteChange(index); }
    } else if 0u != (before & awake) {
      flags ^= awake | picked;
    }
    if isLast && 0u != (flags & recent) { flags |= stained; }
  }
  blocks[index] = flags;
}
