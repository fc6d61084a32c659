// Chooses each substep's length and the blocks that it runs on, as `FlowSolver` does, so that a whole tick needs no
// word from the CPU. Substeps that are queued beyond the end of the tick find no block flagged, and do nothing.

struct Schedule {
  blockCounts: vec2u,
  blockSide: u32,
  pitch: u32,
  // The index of the grid's first cell in `demands`.
  firstDemand: u32,
  // The index of the substep's length in `values`.
  stepAt: u32,
  tickParts: u32,
  // Seconds in one of those parts.
  part: f32,
  leastDemand: f32,
  mostDemand: f32,
}

// The bit of each flag of a block. `deviceFlag` in kernels.ts says what they mean.
struct Flags {
  selected: u32,
  awake: u32,
  edited: u32,
  bedChanged: u32,
  recent: u32,
  hasSource: u32,
  hasInlet: u32,
  toMeasure: u32,
  toStep: u32,
  toPour: u32,
  toFinish: u32,
}

struct Report {
  // The generated stages bind this word alone, so it comes first.
  largest: atomic<u32>,
  // The CPU's own number for a request, by which it knows that the work was done.
  serial: u32,
  partsDone: u32,
  substeps: u32,
  isRunning: u32,
  isRefused: u32,
}

var<uniform> schedule: Schedule;
var<uniform> flag: Flags;
var<storage, read_write> report: Report;
var<storage, read_write> values: array<f32>;
var<storage, read_write> blocks: array<u32>;
// These two have a byte for each block: the CPU's flags, and whether it may have changed in this tick.
var<storage> marks: array<u32>;
var<storage, read_write> changed: array<atomic<u32>>;
// 1 for each block that may differ from the baseline of transfer.wesl.
var<storage, read_write> diverged: array<u32>;
var<storage> demands: array<f32>;

fn hasAny(flags: u32, mask: u32) -> bool {
  return (flags & mask) != 0u;
}

fn noteChange(index: u32) {
  atomicOr(&changed[index / 4u], 1u << (index % 4u * 8u));
  diverged[index] = 1u;
}

// Starts a tick, by joining the CPU's flags to those that last.
@compute @workgroup_size(8, 8)
fn begin(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= schedule.blockCounts) { return; }
  let index = id.y * schedule.blockCounts.x + id.x;
  let before = blocks[index];
  let edits = flag.edited | flag.bedChanged;
  let marked = extractBits(marks[index / 4u], index % 4u * 8u, 8u) & (edits | flag.hasSource | flag.hasInlet);
  let flags = (before & (flag.awake | edits)) | marked;
  blocks[index] = flags | select(0u, flag.toMeasure, hasAny(flags, flag.awake | flag.edited));
  // Its `depthBefore` has just been written.
  if hasAny(before, flag.recent) { noteChange(index); }
}

// Sets the length of the next substep from the largest demand.
@compute @workgroup_size(1)
fn choose() {
  report.isRunning = 0u;
  let left = schedule.tickParts - report.partsDone;
  if left == 0u || report.isRefused != 0u { return; }
  let demand = max(atomicExchange(&report.largest, 0u), bitcast<u32>(schedule.leastDemand));
  if demand > bitcast<u32>(schedule.mostDemand) {
    report.isRefused = 1u;
    return;
  }
  // `isRefused` is 0 here, and serves as a fence between the two products.
  let seconds = bitcast<f32>(bitcast<u32>(f32(left) * schedule.part) | report.isRefused);
  let count = u32(ceil(seconds * bitcast<f32>(demand)));
  let parts = (left + count - 1u) / count;
  values[schedule.stepAt] = f32(parts) * schedule.part;
  report.partsDone += parts;
  report.substeps++;
  report.isRunning = 1u;
}

// Whether any cell of a block, or any beside it, has a demand. A substep changes no other cell.
fn hasDemand(place: vec2u) -> bool {
  let corner = schedule.firstDemand + (place.y * schedule.pitch + place.x) * schedule.blockSide - schedule.pitch - 1u;
  for (var row = 0u; row < schedule.blockSide + 2u; row++) {
    var most = 0.0;
    for (var column = 0u; column < schedule.blockSide + 2u; column++) {
      most = max(most, demands[corner + row * schedule.pitch + column]);
    }
    if most > 0.0 { return true; }
  }
  return false;
}

// Flags the blocks that the next substep runs on, and selects those that fall asleep.
@compute @workgroup_size(8, 8)
fn wake(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= schedule.blockCounts) { return; }
  let index = id.y * schedule.blockCounts.x + id.x;
  let before = blocks[index];
  var flags = before & (flag.awake | flag.recent | flag.hasSource | flag.hasInlet | flag.toFinish);
  if report.isRunning != 0u {
    let isLast = report.partsDone == schedule.tickParts;
    if hasAny(before, flag.edited | flag.hasSource | flag.hasInlet) || hasDemand(id.xy) {
      flags |= flag.awake | flag.recent | flag.toStep;
      flags |= select(flag.toMeasure, 0u, isLast) | select(0u, flag.toPour, hasAny(before, flag.hasSource));
      if !hasAny(before, flag.recent) { noteChange(index); }
    } else if hasAny(before, flag.awake) {
      flags ^= flag.awake | flag.selected;
    }
    if isLast && hasAny(flags, flag.recent) { flags |= flag.toFinish; }
  }
  blocks[index] = flags;
}
