// Lays out each cloud's lobes from its seed.
import package::queries::effects::kernel::lobes::{Lobe, lobeAt, lobeCount};
import package::smoke::volume::outlineOf;

var<storage, read_write> lobesOut: array<Lobe>;

// One workgroup to a cloud, and one invocation to a lobe.
@compute @workgroup_size(lobeCount)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) number: u32) {
  lobesOut[group.y * lobeCount + number] = lobeAt(outlineOf(group.y), number);
}
