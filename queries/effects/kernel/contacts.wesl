// All that particles collide with, and the search for where an arc first meets it. A new kind of obstacle joins here.
import package::particles::sources::{emitters, groundAt};
import package::queries::effects::kernel::arcs::{Arc, positionOn};
import package::queries::effects::kernel::maths::never;

// The surfaces, each with a bit: the world's planes and terrains, and then these two.
const mostGrounds = 30u;
const floorSurface = 30u;
const waterSurface = 31u;
// A particle that starts less than this many metres into a surface is lifted out. One that is deeper never meets it.
const shallow = 0.25;

const searchSteps = 12.0;
const halvings = 7.0;
const refinements = 4.0;

struct Surface {
  normal: vec3f,
  // Metres above it.
  clearance: f32,
  index: u32,
}

fn surfaceAt(emitter: u32, index: u32, position: vec3f) -> vec4f {
  if index == waterSurface { return vec4f(0.0, 1.0, 0.0, position.y - emitters[emitter].waterLevel); }
  if index < floorSurface { return groundAt(emitter, index, position); }
  let own = emitters[emitter].ownFloor;
  return vec4f(own.xyz, own.w + dot(own.xyz, position));
}

fn nearestSurface(emitter: u32, surfaces: u32, position: vec3f) -> Surface {
  var nearest = Surface(vec3f(0.0, 1.0, 0.0), never, 0u);
  for (var left = surfaces; left != 0u; left &= left - 1u) {
    let index = firstTrailingBit(left);
    let found = surfaceAt(emitter, index, position);
    if found.w < nearest.clearance { nearest = Surface(found.xyz, found.w, index); }
  }
  return nearest;
}

struct Start {
  position: vec3f,
  // Those that it may meet.
  surfaces: u32,
}

fn startAmong(emitter: u32, position: vec3f, standoff: f32) -> Start {
  let hasFloor = any(emitters[emitter].ownFloor.xyz != vec3f(0.0));
  let hasWater = emitters[emitter].waterLevel > -never;
  var start = Start(position, 0u);
  var left = emitters[emitter].grounds | (u32(hasFloor) << floorSurface) | (u32(hasWater) << waterSurface);
  for (; left != 0u; left &= left - 1u) {
    let index = firstTrailingBit(left);
    let found = surfaceAt(emitter, index, start.position);
    if found.w < -shallow - standoff { continue; }
    start.surfaces |= 1u << index;
    start.position += found.xyz * max(standoff - found.w, 0.0);
  }
  return start;
}

// The seconds along an arc after which it first comes down to `standoff` above a surface, or `never`. It looks no
// further than `needed`, but where it looks depends only on `span`, so a particle lands in one place in every frame.
fn firstContact(emitter: u32, surfaces: u32, arc: Arc, standoff: f32, span: f32, needed: f32, steps: f32) -> f32 {
  // Each is a time and the clearance then: the last that is known to be above, and the first that is known to be under.
  var above = vec2f(0.0, 0.0);
  var under = vec2f(never, 0.0);
  var turn = 0.0;
  while turn < steps + halvings + refinements && above.x <= needed {
    turn += 1.0;
    var time = span * (turn / steps) * (turn / steps);
    if under.x < never {
      let share = select(0.5, above.y / max(above.y - under.y, 1e-12), turn > steps + halvings);
      time = mix(above.x, under.x, share);
    } else if turn > steps { return never; }
    let clearance = nearestSurface(emitter, surfaces, positionOn(arc, time)).clearance - standoff;
    if clearance >= 0.0 { above = vec2f(time, min(clearance, 1e6)); } else {
      under = vec2f(time, clearance);
      turn = max(turn, steps);
    }
  }
  if under.x == never || above.x > needed { return never; }
  return mix(above.x, under.x, above.y / max(above.y - under.y, 1e-12));
}
