// Keeps particles on their own side of barriers: at their birth, and along their way.
import package::particles::sources::{conditions, emitters, layers};
import package::queries::effects::kernel::arcs::{Arc, positionOn, velocityOn};
import package::queries::effects::kernel::maths::{draw, heading, never, rotated, scrambled, unitOr};
import package::queries::effects::kernel::obstacles::{Met, firstObstacle, skin};
import package::queries::effects::kernel::past::Pose;
import package::queries::effects::kernel::records::{passingSolids, shelteringSolids, tetheredSolids};

// A roof within this many metres over a particle's birth keeps off the wind, and one within this many the rain.
const windRoof = 12.0;
const rainRoof = 100.0;
// The straight stretches that a whole life is cut into, and the barriers that one of them may slide along.
const stretches = 8.0;
const mostSlides = 3u;
// The greatest share of the motion that a barrier stops which goes on along it, as a ceiling jet does.
const spreading = 0.8;
const spreadSalt = 977u;

fn meetsSolids(emitter: u32, layer: u32) -> bool {
  return emitters[emitter].obstacleEntries > 0u && layers[layer].solids != passingSolids;
}

// Where a motion is stopped, just short of the barrier that it has met.
fn stoppedAt(position: vec3f, motion: vec3f, met: Met) -> vec3f {
  return position + motion * clamp(met.distance - skin / max(-dot(motion, met.normal), 1e-9), 0.0, 1.0);
}

struct Birthplace {
  position: vec3f,
  // 0 under a roof, and otherwise 1.
  exposure: f32,
}

// Brings a birth back to the side of the barriers that its source is on, and looks for a roof over it if that matters.
fn birthplaceOf(emitter: u32, layer: u32, source: Pose, wanted: vec3f, isWindy: bool, ago: f32) -> Birthplace {
  let isRain = layers[layer].solids == shelteringSolids;
  let down = unitOr(conditions.gravity, vec3f(0.0, -1.0, 0.0)) * select(windRoof, rainRoof, isRain);
  // What a face throws off starts on the face, and is lifted so that rounding cannot put it behind that.
  let lifted = source.position + rotated(source.rotation, vec3f(0.0, 0.5 * skin, 0.0));
  var place = Birthplace(wanted, 1.0);
  // Both casts are one call, since drivers inline each.
  for (var turn = u32(layers[layer].solids != tetheredSolids); turn <= u32(isRain || isWindy); turn++) {
    let start = select(lifted, place.position - down, turn == 1u);
    let motion = select(wanted - lifted, down - 4.0 * skin * normalize(down), turn == 1u);
    let met = firstObstacle(emitter, start, motion, ago);
    if turn == 1u { place.exposure = f32(met.distance == never); }
    else if met.distance < never { place.position = stoppedAt(start, motion, met); }
  }
  return place;
}

// The barrier that an arc first comes within `standoff` of, and the seconds until then. It is `ago` since the arc's
// start. As with `firstContact`, where it looks does not depend on `needed`.
fn firstObstacleOn(emitter: u32, arc: Arc, standoff: f32, span: f32, needed: f32, steps: f32, ago: f32) -> Met {
  var start = vec4f(arc.start, 0.0);
  var climb = dot(arc.velocity, conditions.gravity);
  var turn = 1.0;
  while turn <= steps && start.w <= needed {
    var time = span * (turn / steps) * (turn / steps);
    let fall = dot(velocityOn(arc, time), conditions.gravity);
    // A chord that cut off the top of the arc would pass under a roof that the arc goes through.
    if climb < 0.0 && fall > 0.0 { time = mix(start.w, time, climb / (climb - fall)); } else { turn += 1.0; }
    climb = fall;
    let end = positionOn(arc, time);
    // It is lifted, or what skips along the ground would pass under a wall that stands on it.
    var met = firstObstacle(emitter, start.xyz + vec3f(0.0, 0.5 * skin, 0.0), end - start.xyz, ago - start.w);
    if met.distance < never {
      let level = dot(mix(start.xyz, end, met.distance), met.normal) + 0.5 * skin * met.normal.y + max(standoff, skin);
      var times = vec2f(start.w, time);
      for (var halving = 0u; halving < 20u && times.y - times.x > 2e-5; halving++) {
        let middle = 0.5 * (times.x + times.y);
        let isShort = dot(positionOn(arc, middle), met.normal) >= level;
        times = select(vec2f(times.x, middle), vec2f(middle, times.y), isShort);
      }
      met.distance = times.x;
      return met;
    }
    start = vec4f(end, time);
  }
  return Met(vec3f(0.0), never);
}

// The way that a particle would have come with no barriers. It is `arc` from `start`, bent evenly so as to arrive at
// `end`.
struct FreePath {
  start: vec3f,
  end: vec3f,
  arc: Arc,
  // The seconds that it takes, and those of a whole life, which are 0 for a path that is one straight stretch.
  age: f32,
  lifetime: f32,
}

// Where that ends if it slides along the barriers that it meets. It is `ago` since its start.
fn slid(emitter: u32, path: FreePath, seed: u32, ago: f32) -> vec3f {
  let own = scrambled(seed, spreadSalt);
  let aside = heading(draw(own, 0u), -0.7 * draw(own, 1u));
  let share = spreading * sqrt(draw(own, 2u)) * f32(path.lifetime > 0.0);
  let bend = path.end - path.start - (positionOn(path.arc, path.age) - path.arc.start);
  // What sinks into the ground is followed along the top of that, or it would pass under walls.
  let lowest = select(-never, emitters[emitter].landLevel + 2.0 * skin, path.lifetime > 0.0);
  var position = vec3f(path.start.x, max(path.start.y, lowest), path.start.z);
  var free = position;
  var motion = vec3f(0.0);
  var time = -1.0;
  var turn = 0.0;
  var slides = 0u;
  while slides > 0u || time < path.age {
    if slides == 0u {
      turn += 1.0;
      time = min(path.lifetime * (turn / stretches) * (turn / stretches), path.age);
      if turn >= stretches || path.lifetime == 0.0 { time = path.age; }
      let gone = select(time / max(path.age, 1e-9), 1.0, time == path.age);
      var next = path.start + positionOn(path.arc, time) - path.arc.start + bend * gone;
      next.y = max(next.y, lowest);
      motion = next - free;
      free = next;
      slides = mostSlides;
    }
    motion.y = max(motion.y, lowest - position.y);
    let met = firstObstacle(emitter, position, motion, ago - time);
    let stopped = stoppedAt(position, motion, met);
    motion += position - stopped;
    position = stopped;
    let blocked = -dot(motion, met.normal);
    motion += (met.normal + unitOr(aside - met.normal * dot(aside, met.normal), vec3f(0.0)) * share) * blocked;
    slides = select(0u, slides - 1u, met.distance < never);
  }
  return position + vec3f(0.0, path.end.y - free.y, 0.0);
}
