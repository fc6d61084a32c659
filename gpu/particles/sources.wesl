// Where the kernel in queries/effects/kernel/ reads its input on the GPU. On the CPU it is given the same names.
import package::ground::terrains::groundUnder;
import package::particles::table::effectTable;
import package::queries::effects::kernel::records::{Conditions, Emitter, Layer};

var<uniform> conditions: Conditions;
var<storage> emitters: array<Emitter>;
var<storage> layers: array<Layer>;

fn obstacleAt(index: u32) -> vec4f {
  return effectTable[index];
}

fn tableAt(index: u32) -> vec4f {
  return effectTable[index];
}

// The normal of one of the world's planes and terrains, and the metres above it.
fn groundAt(emitter: u32, index: u32, position: vec3f) -> vec4f {
  return groundUnder(index, emitters[emitter].origin + position);
}
