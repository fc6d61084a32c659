// Where an emitter has been, and the wind that has blown. Each knot of a path, newest first, is four entries of the
// table: its position and seconds ago; its rotation; its scale and metres back; and how many jumps came before it.
import package::particles::sources::{conditions, emitters, tableAt};
import package::queries::effects::kernel::values::{curveAt, entryBefore};

const knotEntries = 4u;
// Seconds. A birth often falls on a knot, and rounding must not decide which side of it that is.
const margin = 1e-3;

struct Pose {
  position: vec3f,
  rotation: vec4f,
  scale: vec3f,
  velocity: vec3f,
  jumps: u32,
}

fn poseAt(emitter: u32, ago: f32) -> Pose {
  let velocity = emitters[emitter].velocity;
  let count = emitters[emitter].knotCount;
  let rotation = emitters[emitter].rotation;
  if count == 0u { return Pose(-velocity * ago, rotation, emitters[emitter].scale, velocity, emitters[emitter].jumps); }
  let first = emitters[emitter].firstKnot;
  let index = entryBefore(first, count, knotEntries, ago);
  let newer = first + index * knotEntries;
  let older = first + min(index + 1u, count - 1u) * knotEntries;
  let end = tableAt(newer);
  let start = tableAt(older);
  var share = saturate((ago - end.w) / max(start.w - end.w, 1e-9));
  let jumps = vec2f(tableAt(newer + 3u).x, tableAt(older + 3u).x);
  if jumps.x != jumps.y { share = f32(ago > start.w - margin); }
  // Its velocity is that with which it arrived.
  let arriving = first + select(index, index + 1u, ago > start.w - margin) * knotEntries;
  var arrival = vec3f(0.0);
  if arriving + knotEntries < first + count * knotEntries && ago > end.w - margin {
    let step = tableAt(arriving) - tableAt(arriving + knotEntries);
    let isJump = tableAt(arriving + 3u).x != tableAt(arriving + knotEntries + 3u).x;
    arrival = step.xyz * f32(!isJump) / max(-step.w, 1e-9);
  }
  // An effect that was put elsewhere since the last tick is there now, whatever its path says.
  if ago <= 0.0 { return Pose(vec3f(0.0), rotation, emitters[emitter].scale, arrival, u32(jumps.x)); }
  return Pose(
    mix(end.xyz, start.xyz, share),
    normalize(mix(tableAt(newer + 1u), tableAt(older + 1u), share)),
    mix(tableAt(newer + 2u).xyz, tableAt(older + 2u).xyz, share),
    arrival,
    u32(mix(jumps.x, jumps.y, share) + 0.5),
  );
}

// The seconds since it was some metres back along its path.
fn agoAtDistance(emitter: u32, metres: f32) -> f32 {
  let count = emitters[emitter].knotCount;
  if count == 0u { return metres / max(length(emitters[emitter].velocity), 1e-9); }
  let first = emitters[emitter].firstKnot;
  let index = entryBefore(first + 2u, count, knotEntries, metres);
  let newer = first + index * knotEntries;
  let older = first + min(index + 1u, count - 1u) * knotEntries;
  let back = vec2f(tableAt(newer + 2u).w, tableAt(older + 2u).w);
  return mix(tableAt(newer).w, tableAt(older).w, saturate((metres - back.x) / max(back.y - back.x, 1e-9)));
}

// The wind that was about to blow some seconds ago.
fn windAt(emitter: u32, ago: f32) -> vec3f {
  if emitters[emitter].hasOwnWind != 0u { return emitters[emitter].wind; }
  if conditions.gustCount == 0u { return conditions.wind; }
  let newer = conditions.firstGust + entryBefore(conditions.firstGust, conditions.gustCount - 1u, 1u, ago - margin);
  let step = tableAt(newer + 1u) - tableAt(newer);
  return step.xyz / max(step.w, 1e-9);
}

// How far the wind has blown in the last seconds.
fn driftSince(emitter: u32, ago: f32) -> vec3f {
  if emitters[emitter].hasOwnWind != 0u { return emitters[emitter].drift * (ago / max(emitters[emitter].age, 1e-9)); }
  if conditions.gustCount == 0u { return conditions.wind * ago; }
  return curveAt(conditions.firstGust, conditions.gustCount, ago);
}
