// A particle is a function of its run and its slot. A child's ancestors are flown first, each as far as the next one's
// birth, so nothing is kept from one frame to another.
import package::particles::sources::{emitters, layers};
import package::queries::effects::kernel::arcs::{Arc, positionOn};
import package::queries::effects::kernel::births::{Birth, childBirth, happens, orderOf, rootBirth};
import package::queries::effects::kernel::confinement::{Birthplace, FreePath, birthplaceOf, meetsSolids, slid};
import package::queries::effects::kernel::displacement::motionAt;
import package::queries::effects::kernel::flight::{Flight, fly};
import package::queries::effects::kernel::forces::Launch;
import package::queries::effects::kernel::groups::{LookValues, StartValues, lookValuesOf, startValuesOf};
import package::queries::effects::kernel::maths::{
  composed, draw, heading, never, rotated, scrambled, turnAbout, turnTowards, unitOr, wobble, wrapped,
};
import package::queries::effects::kernel::past::{Pose, driftSince, poseAt, windAt};
import package::queries::effects::kernel::records::{
  Particle, Run, cameraFacing, deathEvent, fixedFacing, heldRun, impactEvent, lifeEvent, shelteringSolids,
  velocityFacing,
};
import package::queries::effects::kernel::shapes::spotOf;
import package::queries::effects::kernel::values::{Traits, flickerChannel, meanOf, tumbleChannel};

// The air that tilts a flame is that of this many seconds.
const leanTime = 0.3;

fn meanScale(scale: vec3f) -> f32 {
  return max((abs(scale.x) + abs(scale.y) + abs(scale.z)) / 3.0, 1e-12);
}

// Fills in how a particle lies, and all of its look that a child cannot inherit.
fn finished(
  emitter: u32, moving: Particle, launch: Launch, flight: Flight, start: StartValues, look: LookValues
) -> Particle {
  var particle = moving;
  let traits = launch.traits;
  let layer = traits.layer;
  let life = particle.life;
  particle.emission = look.emission;
  particle.heat = look.heat;
  particle.erosion = look.erosion;
  particle.thickness = look.thickness;
  particle.distortion = look.distortion * launch.scale;
  particle.frame = look.frame;
  particle.proportions = look.proportions;

  if look.flicker > 0.0 {
    let x = particle.age * layers[layer].flickerFrequency;
    particle.opacity *= max(1.0 + look.flicker * wobble(scrambled(traits.seed, flickerChannel + 1u), x), 0.0);
  }
  if particle.age > flight.landed && layers[layer].linger < never {
    particle.opacity *= saturate(1.0 - (particle.age - flight.landed) / max(layers[layer].linger, 1e-9));
  }
  particle.opacity *= saturate(1.0 - emitters[emitter].sinceStop / layers[layer].fadeOut);

  let facing = layers[layer].facing;
  let moved = min(particle.age, flight.landed);
  particle.angle = start.rotation
    + start.spin * meanOf(layer, layers[layer].spinCurve, min(life, moved / launch.lifetime)) * moved;
  var rotation = launch.rotation;
  var spinAxis = vec3f(0.0, 1.0, 0.0);
  if facing != cameraFacing && facing != fixedFacing {
    var axis = rotated(rotation, vec3f(0.0, 1.0, 0.0));
    if facing == velocityFacing { axis = unitOr(particle.velocity, unitOr(-particle.tail, launch.direction)); }
    if layers[layer].lean > 0.0 {
      let passing = (driftSince(emitter, leanTime) * launch.exposure + poseAt(emitter, leanTime).position)
        * (layers[layer].lean / leanTime);
      axis = unitOr(axis + passing / sqrt(1.0 + 0.5 * dot(passing, passing)), axis);
    }
    let span = axis * look.length * launch.scale;
    particle.tail -= span * layers[layer].pivot;
    particle.head = span * (1.0 - layers[layer].pivot);
    rotation = turnTowards(axis);
  }
  if layers[layer].tumbles != 0u {
    let seed = scrambled(traits.seed, tumbleChannel);
    rotation = turnTowards(heading(draw(seed, 0u), 2.0 * draw(seed, 1u) - 1.0));
    spinAxis = heading(draw(seed, 2u), 2.0 * draw(seed, 3u) - 1.0);
    particle.angle += draw(seed, 4u);
  }
  if facing != cameraFacing { particle.orientation = composed(rotation, turnAbout(spinAxis, particle.angle)); }
  return particle;
}

// `slot` counts from the run's first, and not the parts that a particle is drawn in. An empty one has no `lifetime`.
fn particleOf(run: Run, slot: u32) -> Particle {
  let emitter = run.emitter;
  let depth = layers[run.layer].depth;
  let ancestors = layers[run.layer].ancestors;
  let windows = layers[run.layer].windows;
  var slots = windows.y * windows.z * windows.w;
  var birth = rootBirth(run, run.layer - ancestors.x, slot / slots);
  var age = birth.time;
  // What the particle is emitted from: the emitter, or its parent.
  var pose = Pose();
  var particle = Particle();
  particle.strand = scrambled(select(emitter, 4294967295u - run.firstSlot, birth.count > 0.0), layers[run.layer].salt);

  for (var level = 0u; level < depth; level++) {
    let layer = run.layer - ancestors[level];
    let spot = spotOf(layer, birth);
    let traits = Traits(layer, birth.seed, orderOf(birth), spot.rim, saturate(birth.progress));
    let start = startValuesOf(traits);
    let lifetime = start.lifetime;
    if birth.time < 0.0 || age < 0.0 || lifetime <= 0.0 || !happens(birth, start) { break; }

    // How far it is to be flown: to its present age, or to where its child starts.
    var until = age;
    var lastImpact = 0u;
    var child = Birth();
    let isLeaf = level + 1u == depth;
    let next = run.layer - ancestors[min(level + 1u, depth - 1u)];
    let event = layers[next].event;
    let follows = !isLeaf && layers[next].follows != 0u;
    var slotsInEvent = 1u;
    var own = 0u;
    if !isLeaf {
      slotsInEvent = windows[level + 1u] / layers[next].events;
      own = slot % slots / (slots / windows[level + 1u]);
      slots /= windows[level + 1u];
      until = min(age, lifetime);
      if event == impactEvent { lastImpact = own / slotsInEvent + 1u; }
      else if event == deathEvent { if age < lifetime && layers[layer].collides == 0u { break; } }
      else {
        child = childBirth(birth.seed, next, 0u, own, slotsInEvent, age, lifetime);
        if child.time < 0.0 || child.time > age { break; }
        if !follows { until = select(0.0, child.time, event == lifeEvent); }
      }
    }
    let isHeld = run.kind == heldRun;
    if age >= lifetime && !isHeld && (isLeaf || follows) { break; }

    if level == 0u {
      pose = poseAt(emitter, select(age, age - until, isHeld || layers[layer].follows != 0u));
      particle.strand += pose.jumps;
    }
    var rotation = pose.rotation;
    if layers[layer].alignsToParent != 0u { rotation = turnTowards(unitOr(pose.velocity, vec3f(0.0, 1.0, 0.0))); }
    let scale = meanScale(pose.scale);
    let spotPosition = rotated(rotation, rotated(layers[layer].orientation, spot.position) * pose.scale);
    rotation = composed(rotation, layers[layer].orientation);
    let direction = rotated(rotation, spot.direction);
    let firstOffset = rotated(rotation, start.position) + direction * start.distance;
    let isConfined = meetsSolids(emitter, layer);
    let wind = windAt(emitter, age) * layers[layer].wind;
    var birthplace = Birthplace(pose.position + spotPosition + firstOffset * scale, 1.0);
    if isConfined {
      let isWindy = layers[layer].wind != 0.0 && dot(wind, wind) + length(driftSince(emitter, age)) > 0.0;
      birthplace = birthplaceOf(emitter, layer, pose, birthplace.position, isWindy, age);
      if birthplace.exposure == 0.0 && layers[layer].solids == shelteringSolids { break; }
    }
    let launch = Launch(
      traits,
      pose.position,
      rotation,
      scale,
      birthplace.position,
      direction,
      pose.velocity * layers[layer].inheritedVelocity,
      wind * birthplace.exposure,
      // What is held is flown as far as its true age, and its curves as far as its life.
      select(lifetime, max(age, 1e-6) / max(run.rate, 1e-9), isHeld),
      wrapped(vec4f(emitters[emitter].anchor + pose.position, emitters[emitter].clock - age)),
      age,
      birthplace.exposure,
    );
    let flight = fly(emitter, launch, start, until, lastImpact);
    if until >= flight.death && flight.death < lifetime && !isHeld && (isLeaf || follows || event == lifeEvent) {
      break;
    }
    until = min(until, select(flight.death, never, isHeld));
    if lastImpact > 0u {
      if flight.impacts < lastImpact { break; }
      until = flight.impactAge;
    }

    let life = select(until / lifetime, run.rate, isHeld);
    let look = lookValuesOf(traits, life);
    let stretch = look.stretch * f32(isLeaf);
    var motion = motionAt(emitter, launch, flight, firstOffset, start.orbit, age, until, stretch);
    if isConfined && (layers[layer].collides == 0u || layers[layer].isDisplaced != 0u) {
      var path = FreePath(launch.position, motion.position, Arc(), until, launch.lifetime);
      if layers[layer].stepCount == 0u { path.arc = flight.arc; }
      // What collides has been flown among the barriers, and only its wandering is left to check.
      if layers[layer].collides != 0u {
        path = FreePath(positionOn(flight.arc, min(until, flight.landed) - flight.since), path.end, Arc(), 0.0, 0.0);
      }
      motion.position = slid(emitter, path, birth.seed, age - until + path.age);
    }
    if level == 0u && (isHeld || layers[layer].follows != 0u) {
      motion.velocity += pose.velocity;
      motion.tail -= pose.velocity * min(stretch, age);
    }
    particle.size = look.size * select(scale, particle.size, layers[layer].inheritsSize != 0u);
    let inherited = select(vec4f(1.0), vec4f(particle.color, particle.opacity), layers[layer].inheritsColor != 0u);
    particle.color = look.color * inherited.xyz;
    particle.opacity = look.opacity * inherited.w;
    if isLeaf {
      particle.position = motion.position;
      particle.velocity = motion.velocity;
      particle.tail = motion.tail;
      particle.age = age;
      particle.life = life;
      particle.lifetime = lifetime;
      particle.seed = birth.seed;
      particle.number = birth.number;
      particle.along = select(life, traits.order, birth.count > 0.0);
      particle = finished(emitter, particle, launch, flight, start, look);
      break;
    }

    pose = Pose(motion.position, pose.rotation, pose.scale, motion.velocity, 0u);
    if event == impactEvent || event == deathEvent {
      if event == deathEvent && age < flight.death { break; }
      if event == impactEvent {
        pose.rotation = turnTowards(flight.normal);
        pose.velocity = flight.rebound;
      }
      age -= until;
      child = childBirth(birth.seed, next, own / slotsInEvent, own % slotsInEvent, slotsInEvent, age, 0.0);
    }
    particle.strand = scrambled(birth.seed, lastImpact + layers[next].salt);
    age -= child.time;
    birth = child;
  }
  return particle;
}
