// Copies the records that have changed to their slots in a buffer that is kept from frame to frame.

struct Changes {
  count: u32,
  wordsPerRecord: u32,
}

var<uniform> changes: Changes;
var<storage> slots: array<u32>;
var<storage> changedWords: array<u32>;
var<storage, read_write> wordsOut: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x >= changes.count { return; }
  let words = changes.wordsPerRecord;
  let first = slots[invocation.x] * words;
  for (var word = 0u; word < words; word++) { wordsOut[first + word] = changedWords[invocation.x * words + word]; }
}
