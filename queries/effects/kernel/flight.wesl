// A particle's flight from its birth to some age: one arc for each step and each bounce.
import package::particles::sources::{conditions, layers, tableAt};
import package::queries::effects::kernel::arcs::{Arc, positionOn, velocityOn};
import package::queries::effects::kernel::confinement::{firstObstacleOn, meetsSolids};
import package::queries::effects::kernel::contacts::{
  Surface, firstContact, nearestSurface, searchSteps, startAmong, waterSurface,
};
import package::queries::effects::kernel::forces::{Launch, arcBetween, givenVelocity, limited};
import package::queries::effects::kernel::groups::{StartValues, stepValuesOf};
import package::queries::effects::kernel::maths::never;

// However a file is written, a flight has no more arcs than this.
const mostArcs = 192u;
// A particle that would leave the ground more slowly than this, in metres a second, lies still.
const slowestBounce = 0.05;
// What would come to lie on a wall or a ceiling drops off it, with this share of its speed, at most this many times.
const glancing = 0.2;
const mostGlances = 6u;

struct Flight {
  // Its last arc, and the age at which that starts.
  arc: Arc,
  since: f32,
  // The ages at which it last bounced, came to rest, and dies.
  bounced: f32,
  landed: f32,
  death: f32,
  // Its impacts so far; and the age, the surface's normal and its velocity after the last.
  impacts: u32,
  impactAge: f32,
  normal: vec3f,
  rebound: vec3f,
}

// It stops early at the impact with the number `lastImpact`, counted from 1.
fn fly(emitter: u32, launch: Launch, values: StartValues, until: f32, lastImpact: u32) -> Flight {
  let traits = launch.traits;
  let layer = traits.layer;
  let stepCount = layers[layer].stepCount;
  var flight = Flight(Arc(), 0.0, 0.0, never, launch.lifetime, 0u, 0.0, vec3f(0.0, 1.0, 0.0), vec3f(0.0));
  var position = launch.position;
  var surfaces = 0u;
  var standoff = 0.0;
  if layers[layer].collides != 0u {
    standoff = layers[layer].standoff * launch.scale * values.size;
    let start = startAmong(emitter, position, standoff);
    position = start.position;
    surfaces = start.surfaces;
  }
  var given = givenVelocity(launch, values.velocity, values.speed);
  var velocity = given + launch.inherited;
  var slope = vec3f(0.0);
  var step = 0u;
  var stepEnd = 0.0;
  var crossing = never;
  var glances = 0u;
  for (var count = 0u; count < mostArcs; count++) {
    let isNewStep = flight.since >= stepEnd;
    if isNewStep {
      stepEnd = launch.lifetime;
      if stepCount > 0u { stepEnd *= tableAt(layers[layer].firstKey + layers[layer].firstStep + step).x; }
      step += 1u;
      crossing = never;
    }
    let own = stepValuesOf(traits, 0.5 * (flight.since + stepEnd) / launch.lifetime, stepEnd / launch.lifetime);
    if isNewStep && stepCount > 0u {
      let next = givenVelocity(launch, own.velocity, own.speed);
      slope = (next - given) / max(stepEnd - flight.since, 1e-6);
      given = next;
    }
    var ages = vec2f(flight.since, stepEnd);
    flight.arc = arcBetween(launch, position, velocity, ages, slope, own.drag);
    if layers[layer].damping > 0.0 {
      let slowed = limited(launch, flight.arc, ages, own.speedLimit * launch.scale);
      flight.arc = slowed.arc;
      // A step is cut once, where it passes its limit.
      if crossing == never {
        crossing = slowed.crossing;
        ages.y = min(ages.y, ages.x + crossing);
      }
    }
    var contact = never;
    let samples = ceil(searchSteps / f32(max(stepCount, 1u)));
    if surfaces != 0u {
      // The search among barriers ends at the ground, so it must know that even before the particle gets there.
      let needed = select(until, ages.y, meetsSolids(emitter, layer)) - ages.x;
      contact = firstContact(emitter, surfaces, flight.arc, standoff, ages.y - ages.x, needed, samples);
    }
    var wall = vec3f(0.0);
    if layers[layer].collides != 0u && meetsSolids(emitter, layer) {
      let span = min(ages.y - ages.x, contact);
      let met = firstObstacleOn(emitter, flight.arc, standoff, span, until - ages.x, samples, launch.ago - ages.x);
      if met.distance < contact { wall = met.normal; }
      contact = min(contact, met.distance);
    }
    let hasContact = ages.x + contact <= until;
    if !hasContact && (until <= ages.y || (ages.y == stepEnd && step >= stepCount)) { break; }
    let flown = select(ages.y - ages.x, contact, hasContact);
    position = positionOn(flight.arc, flown);
    velocity = velocityOn(flight.arc, flown);
    if !hasContact {
      flight.since = ages.y;
      continue;
    }

    var surface = Surface(wall, 0.0, 0u);
    if dot(wall, wall) == 0.0 { surface = nearestSurface(emitter, surfaces, position); }
    let into = dot(velocity, surface.normal);
    let leaving = abs(into) * values.restitution;
    let kept = 1.0 - values.friction;
    let isSteep = dot(wall, conditions.gravity) > -0.5 * length(conditions.gravity) && dot(wall, wall) > 0.0;
    let wouldLie = flight.impacts >= layers[layer].bounces || leaving < slowestBounce;
    if isSteep && wouldLie && layers[layer].linger > 0.0 && glances < mostGlances {
      glances += 1u;
      velocity = (velocity - wall * into) * 2.0 * glancing + wall * (abs(into) * glancing + slowestBounce);
      flight.since = ages.x + contact;
      flight.bounced = flight.since;
      continue;
    }
    velocity = (velocity - surface.normal * into) * kept + surface.normal * leaving;
    flight.impacts += 1u;
    flight.impactAge = ages.x + contact;
    flight.normal = surface.normal;
    flight.rebound = velocity;
    let isInWater = surface.index == waterSurface;
    if flight.impacts > layers[layer].bounces || leaving < slowestBounce || isInWater || flight.impacts == lastImpact {
      flight.landed = flight.impactAge;
      let linger = layers[layer].linger;
      flight.death = min(flight.death, flight.landed + select(linger, 0.0, isInWater && linger == never));
      break;
    }
    flight.since = flight.impactAge;
    flight.bounced = flight.since;
  }
  return flight;
}
