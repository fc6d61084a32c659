// Busy work. A card that idles between frames lowers its clock, and would be timed at that clock.
var<storage, read_write> sums: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  var sum = f32(invocation.x);
  for (var turn = 0; turn < 20000; turn++) { sum = sin(sum) + 1.0; }
  sums[invocation.x % 64u] = sum;
}
