import { vec3 } from '../../../engine/math/index.ts';
import type { Solids } from '../../../queries/solids/solids.ts';
import type { ColliderRecord } from '../rapier/colliders.ts';
import type { Stepper } from '../rapier/internals.ts';
import * as rapier from '../rapier/rapier.ts';
import type { Blows } from './blows.ts';
import type { Contacts } from './contacts.ts';
import type { Joints } from './joints.ts';
import { edit, slots } from './mirror.ts';
import { type Pacer, split, usualDemand } from './pace.ts';
import { PairFilter } from './pair-filter.ts';
import { type BodyProxy, byId } from './proxy.ts';
import type { ProxyTree } from './proxy-tree.ts';
import type { Region } from './region.ts';
import { contactLoad, touchCount, vetoSleep } from './rest.ts';
import { steadyRolling } from './rolling.ts';
import { loosen, restrain } from './rubble.ts';

export interface TickParts {
  readonly dt: number;
  readonly solids: Solids;
  readonly kinematics: ProxyTree;
  readonly stepper: Stepper;
  readonly pacer: Pacer;
  readonly contacts: Contacts;
  readonly joints: Joints;
  /** Only while something can break. */
  readonly blows?: Blows;
}

/** m/s. A body that falls from rest has this by the time that it has parted from what lay on it. */
const leavingSpeed = 0.25;

/** The members that were awake before the tick, and those that it woke. */
function movedIn(region: Region, active: readonly BodyProxy[]): readonly BodyProxy[] {
  const moved = new Set(active);
  if (moved.size === region.members.size) return [...moved];
  region.world.islands.forEachActiveRigidBodyHandle((handle) => {
    const proxy = region.withHandle(handle);
    if (proxy && !proxy.isKinematic && !proxy.isFirm) moved.add(proxy);
  });
  return [...moved];
}

/** Loosens each firm fragment that has parted from something lower than itself, or from all that it touched. */
function loosenUndermined(region: Region, parted: readonly (readonly [ColliderRecord, ColliderRecord])[]): BodyProxy[] {
  // One that only trembles parts from its neighbours and meets them again, and would keep the whole heap awake.
  const isLeaving = (proxy: BodyProxy): boolean => {
    const native = region.nativeOf(proxy);
    const [speed, spin] = [native.linvel(), native.angvel()].map((vector) => vec3.length(rapier.fromVector(vector)));
    return speed + spin * proxy.extent.swing > leavingSpeed;
  };
  const undermined = new Set<BodyProxy>();
  for (const [own, other] of parted) {
    const [proxy, leaver] = [region.members.get(own.owner), region.members.get(other.owner)];
    if (!proxy?.isFirm || region.touching(own).has(other)) continue;
    const wasUnder =
      !leaver || (vec3.dot(vec3.subtract(leaver.position, proxy.position), region.gravity) > 0 && isLeaving(leaver));
    if (wasUnder || touchCount(proxy, region) === 0) undermined.add(proxy);
  }
  const sorted = [...undermined].sort(byId);
  for (const proxy of sorted) region.wake(proxy);
  return sorted;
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
  const speedOf = (proxy: BodyProxy): number => proxy.speedAfter(dt, 0) + proxy.spin * proxy.extent.swing;
  const speeds = active.some(({ isRubble }) => isRubble) && new Map(active.map((proxy) => [proxy, speedOf(proxy)]));
  for (const proxy of active) {
    if (proxy.edits & edit.pose && proxy.isRubble)
      for (const record of region.colliders.ownedBy(proxy.id)) region.disturb(record, false);
    if (proxy.edits) loosen(proxy, region);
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
  const parted: (readonly [ColliderRecord, ColliderRecord])[] = [];
  for (let step = 0; step < pace.steps; step++) {
    filter.prepare(step * pace.seconds, pace.seconds);
    // A blow from between ticks shows in the first substep, and Rapier keeps the impulses of only the last in a step.
    for (const part of split(pace, region.substep, mayBreak && step === 0)) {
      stepper.step(world, part, filter);
      for (const [a, b] of contacts.drain(region, stepper.queue)) parted.push([a, b], [b, a]);
      if (mayBreak || step === pace.steps - 1) jointTick?.read(stepper.jointImpulses(world), part);
    }
    region.substep = pace.seconds / pace.substeps;
  }
  filter.clear();
  for (const proxy of foresighted) region.nativeOf(proxy).setSoftCcdPrediction(0);

  const moved = movedIn(region, [...active, ...loosenUndermined(region, parted)]);
  for (const proxy of active) steadyRolling(proxy, region, pace.seconds);
  const heaviest = moved.reduce((most, { mass }) => Math.max(most, mass), 0);
  parts.blows?.remember(moved, region);
  const scratch = { x: 0, y: 0, z: 0, w: 1 };
  for (const proxy of moved) {
    const native = world.getRigidBody(proxy.handle);
    const from = proxy.isRubble ? proxy.position : undefined;
    proxy.pull(native, origin, scratch);
    if (proxy.isAsleep) continue;
    if (from && speeds) restrain(proxy, region, from, speeds, dt);
    vetoSleep(proxy, native, region, joints.isJointed(proxy.id), dt);
    proxy.mirror[slots.load] = contactLoad(proxy, region, heaviest, pace.seconds, dt);
  }
  parts.blows?.find(moved, region);
  region.needsStep = false;
  return moved;
}
