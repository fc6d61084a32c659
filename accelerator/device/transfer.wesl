// Moves values between a grid's planes and the packed lists that go to and from the CPU. Values are only copied and
// compared, so they are held as integers.

struct Transfer {
  pitch: u32,
  origin: u32,
  planeWords: u32,
  blockSide: u32,
  blockCounts: vec2u,
  tileSide: u32,
  tilesAcross: u32,
  tileCount: u32,
  // How many of the planes in `stepped` are read back for a block, and how many there are.
  waterPlanes: u32,
  steppedPlanes: u32,
  // The places of two of them.
  depthPlane: u32,
  depthBeforePlane: u32,
  // `tileSlot` in ../cache/backend.ts.
  unchanged: i32,
  zero: i32,
  sameAsBaselineDepth: i32,
  // The number of values in `patched`, of blocks in `wanted`, and of tiles that `packed` has room for.
  patchLength: u32,
  wantedBlocks: u32,
  tileCapacity: u32,
}

struct TileTable {
  // The number of tiles that need a slot. It may be more than `tileCapacity`.
  count: atomic<u32>,
  slots: array<i32>,
}

var<uniform> transfer: Transfer;
var<storage, read_write> stepped: array<u32>;
var<storage, read_write> inputs: array<u32>;
// `stepped` as the CPU last captured it, and a 1 for each block that may differ from that.
var<storage, read_write> baseline: array<u32>;
var<storage, read_write> diverged: array<u32>;
// A `CellPatch` of ../cache/patch.ts.
var<storage> patched: array<vec2u>;
var<storage> wanted: array<u32>;
// These two make up a `ReadResult` of ../cache/backend.ts.
var<storage, read_write> packed: array<u32>;
var<storage, read_write> tileTable: TileTable;

const groupSize = 256u;

// A long list is dispatched in rows.
fn itemOf(id: vec3u, groups: vec3u) -> u32 {
  return id.y * groups.x * groupSize + id.x;
}

fn indexOf(plane: u32, cell: vec2u) -> u32 {
  return plane * transfer.planeWords + transfer.origin + cell.y * transfer.pitch + cell.x;
}

// Unfolds an index that runs in rows of some width.
fn inRows(index: u32, width: u32) -> vec2u {
  return vec2u(index % width, index / width);
}

@compute @workgroup_size(256)
fn applyPatch(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let item = itemOf(id, groups);
  if item >= transfer.patchLength { return; }
  let change = patched[item];
  let steppedWords = transfer.steppedPlanes * transfer.planeWords;
  if change.x < steppedWords { stepped[change.x] = change.y; } else { inputs[change.x - steppedWords] = change.y; }
}

@compute @workgroup_size(256)
fn packBlocks(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let item = itemOf(id, groups);
  let side = transfer.blockSide;
  let square = item / (side * side);
  if square >= transfer.wantedBlocks * transfer.waterPlanes { return; }
  let place = inRows(wanted[square / transfer.waterPlanes], transfer.blockCounts.x);
  packed[item] = stepped[indexOf(square % transfer.waterPlanes, place * side + inRows(item % (side * side), side))];
}

// What the invocations of a workgroup have found in their tile, and the slot that it is given.
const differs = 1u;
const isNotZero = 2u;
const differsFromDepth = 4u;
var<workgroup> findings: atomic<u32>;
var<workgroup> slot: i32;

fn hasDiverged(tileCorner: vec2u) -> bool {
  let first = tileCorner / transfer.blockSide;
  let end = min(first + transfer.tileSide / transfer.blockSide, transfer.blockCounts);
  var found = 0u;
  for (var row = first.y; row < end.y; row++) {
    for (var column = first.x; column < end.x; column++) { found |= diverged[row * transfer.blockCounts.x + column]; }
  }
  return found != 0u;
}

// One workgroup takes one tile of one plane, and packs it only if the CPU has no tile with those values.
@compute @workgroup_size(256)
fn packTiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = group.x;
  let plane = group.y;
  let side = transfer.tileSide;
  let corner = inRows(tile, transfer.tilesAcross) * side;
  let mayDiffer = hasDiverged(corner);
  var found = 0u;
  for (var item = lane; mayDiffer && item < side * side; item += groupSize) {
    let cell = corner + inRows(item, side);
    let value = stepped[indexOf(plane, cell)];
    found |= select(0u, differs, value != baseline[indexOf(plane, cell)]) | select(0u, isNotZero, value != 0u);
    // If the baseline is of the tick before, its depths are this tick's `depthBefore`.
    if plane != transfer.depthBeforePlane || value != baseline[indexOf(transfer.depthPlane, cell)] {
      found |= differsFromDepth;
    }
  }
  if found != 0u { atomicOr(&findings, found); }
  workgroupBarrier();
  if lane == 0u {
    slot = slotFor(atomicLoad(&findings));
    tileTable.slots[plane * transfer.tileCount + tile] = slot;
  }
  workgroupBarrier();
  if slot < 0 || u32(slot) >= transfer.tileCapacity { return; }
  for (var item = lane; item < side * side; item += groupSize) {
    packed[u32(slot) * side * side + item] = stepped[indexOf(plane, corner + inRows(item, side))];
  }
}

fn slotFor(found: u32) -> i32 {
  if 0u == (found & differs) { return transfer.unchanged; }
  if 0u == (found & isNotZero) { return transfer.zero; }
  if 0u == (found & differsFromDepth) { return transfer.sameAsBaselineDepth; }
  return i32(atomicAdd(&tileTable.count, 1u));
}

// Brings the baseline up to date, with an invocation for each cell of each block. The CPU then clears `diverged`.
@compute @workgroup_size(8, 8)
fn updateBaseline(@builtin(global_invocation_id) id: vec3u) {
  let place = id.xy / transfer.blockSide;
  if any(place >= transfer.blockCounts) || diverged[place.y * transfer.blockCounts.x + place.x] == 0u { return; }
  for (var plane = 0u; plane < transfer.steppedPlanes; plane++) {
    baseline[indexOf(plane, id.xy)] = stepped[indexOf(plane, id.xy)];
  }
}
