import type { Solids } from '../../../queries/solids/solids.ts';
import type { Stepper } from '../rapier/internals.ts';
import type { Contacts } from './contacts.ts';
import type { Joints } from './joints.ts';
import { slots } from './mirror.ts';
import { type Pacer, split, usualDemand } from './pace.ts';
import { PairFilter } from './pair-filter.ts';
import type { BodyProxy } from './proxy.ts';
import type { ProxyTree } from './proxy-tree.ts';
import type { Region } from './region.ts';
import { contactLoad, vetoSleep } from './rest.ts';
import { steadyRolling } from './rolling.ts';

export interface TickParts {
  readonly dt: number;
  readonly solids: Solids;
  readonly kinematics: ProxyTree;
  readonly stepper: Stepper;
  readonly pacer: Pacer;
  readonly contacts: Contacts;
  readonly joints: Joints;
}

/** The members that were awake before the tick, and those that it woke. */
function movedIn(region: Region, active: readonly BodyProxy[]): readonly BodyProxy[] {
  if (active.length === region.members.size) return active;
  const moved = new Set(active);
  region.world.islands.forEachActiveRigidBodyHandle((handle) => {
    const proxy = region.withHandle(handle);
    if (proxy && !proxy.isKinematic) moved.add(proxy);
  });
  return [...moved];
}

/** Takes one region through a tick, and gives the members whose mirrors it has brought up to date. */
export function tickRegion(region: Region, active: readonly BodyProxy[], parts: TickParts): readonly BodyProxy[] {
  const { dt, kinematics, stepper, pacer, contacts, joints } = parts;
  const { world, origin } = region;
  const demand = usualDemand();
  const foresighted: BodyProxy[] = [];
  const lookAhead = (proxy: BodyProxy, metres: number): void => {
    if (metres === 0) return;
    const native = region.nativeOf(proxy);
    native.setSoftCcdPrediction(metres);
    // Rapier widens a body's bounds only once it has moved, which would be a step too late.
    const place = native.translation();
    native.setTranslation({ ...place, x: place.x + 1 }, false);
    native.setTranslation(place, false);
    foresighted.push(proxy);
  };
  for (const proxy of active) {
    if (proxy.edits) proxy.flush(region.nativeOf(proxy), origin, dt);
    pacer.include(demand, proxy);
    if (proxy.scenery.size || proxy.lookAhead) pacer.includeBlow(demand, proxy, active.length);
    lookAhead(proxy, proxy.lookAhead);
  }
  for (const replica of region.replicas.values()) {
    pacer.include(demand, replica);
    lookAhead(replica, kinematics.get(replica.id)?.lookAhead ?? 0);
  }
  const jointTick = joints.beginTick(region);
  jointTick?.include(demand, pacer.usualStep);
  const mayBreak = jointTick?.mayBreak ?? false;
  const pace = pacer.paceOf(demand, mayBreak);
  jointTick?.drive(pace);
  const filter = new PairFilter(region, active, parts.solids, kinematics);
  for (let step = 0; step < pace.steps; step++) {
    filter.prepare(step * pace.seconds, pace.seconds);
    // A blow from between ticks shows in the first substep, and Rapier keeps the impulses of only the last in a step.
    for (const part of split(pace, region.substep, mayBreak && step === 0)) {
      stepper.step(world, part, filter);
      contacts.drain(region, stepper.queue);
      if (mayBreak || step === pace.steps - 1) jointTick?.read(stepper.jointImpulses(world), part);
    }
    region.substep = pace.seconds / pace.substeps;
  }
  filter.clear();
  for (const proxy of foresighted) region.nativeOf(proxy).setSoftCcdPrediction(0);

  const moved = movedIn(region, active);
  for (const proxy of active) steadyRolling(proxy, region, pace.seconds);
  const heaviest = moved.reduce((most, { mass }) => Math.max(most, mass), 0);
  const scratch = { x: 0, y: 0, z: 0, w: 1 };
  for (const proxy of moved) {
    const native = world.getRigidBody(proxy.handle);
    proxy.pull(native, origin, scratch);
    if (proxy.isAsleep) continue;
    vetoSleep(proxy, native, region, joints.isJointed(proxy.id), dt);
    proxy.mirror[slots.load] = contactLoad(proxy, region, heaviest, pace.seconds, dt);
  }
  region.needsStep = false;
  return moved;
}
