// Moves values between a grid's planes and the two lists that are all that goes to or from the CPU.

struct Carry {
  pitch: u32,
  origin: u32,
  planeWords: u32,
  // Values in the patch.
  count: u32,
  // Of the squares that are gathered: cells on a side, and how many lie in a row of the grid.
  side: u32,
  across: u32,
  squares: u32,
  planes: u32,
}

var<uniform> carry: Carry;
var<storage, read_write> moving: array<u32>;
var<storage, read_write> given: array<u32>;
// As components/flow/remote/patch.ts packs it.
var<storage> patched: array<vec2u>;
var<storage> wanted: array<u32>;
// Each plane of each square in turn.
var<storage, read_write> cargo: array<u32>;

const groupSize = 256u;

fn numberOf(id: vec3u, groups: vec3u) -> u32 {
  return id.y * groups.x * groupSize + id.x;
}

@compute @workgroup_size(256)
fn scatter(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = numberOf(id, groups);
  if index >= carry.count { return; }
  let change = patched[index];
  let movingWords = arrayLength(&moving);
  if change.x < movingWords { moving[change.x] = change.y; } else { given[change.x - movingWords] = change.y; }
}

@compute @workgroup_size(256)
fn gather(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = numberOf(id, groups);
  let line = index / carry.side;
  let layer = line / carry.side;
  if layer >= carry.squares * carry.planes { return; }
  let square = wanted[layer / carry.planes];
  let cell = vec2u(square % carry.across, square / carry.across) * carry.side + vec2u(index, line) % carry.side;
  cargo[index] = moving[layer % carry.planes * carry.planeWords + carry.origin + cell.y * carry.pitch + cell.x];
}
