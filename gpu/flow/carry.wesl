// Moves squares of a grid between its planes and lists, which are all that goes to or from the CPU.

struct Carry {
  pitch: u32,
  origin: u32,
  planeWords: u32,
  tilesAcross: u32,
}

var<uniform> carry: Carry;
var<storage, read_write> bank: array<u32>;
// For `scatter`, squares as components/flow/remote/patch.ts packs them; for `gather`, tiles.
var<storage> list: array<u32>;
// Each plane of each tile in turn.
var<storage, read_write> cargo: array<u32>;

const squareSide = 8u;
const squareWords = 1u + squareSide * squareSide;
const tileSide = 32u;

@compute @workgroup_size(8, 8)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) cell: vec3u) {
  let start = (group.y * groups.x + group.x) * squareWords;
  if start >= arrayLength(&list) { return; }
  bank[list[start] + cell.y * carry.pitch + cell.x] = list[start + 1u + cell.y * squareSide + cell.x];
}

// Y counts planes, and Z tiles.
@compute @workgroup_size(64)
fn gather(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let tile = list[id.z];
  let cell = vec2u(tile % carry.tilesAcross, tile / carry.tilesAcross) * tileSide + vec2u(id.x % tileSide, id.x / tileSide);
  cargo[(id.z * groups.y + id.y) * tileSide * tileSide + id.x] = bank[id.y * carry.planeWords + carry.origin + cell.y * carry.pitch + cell.x];
}
