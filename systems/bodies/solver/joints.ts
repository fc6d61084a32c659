import { body } from '../../../components/body.ts';
import { joint } from '../../../components/joint.ts';
import { ChangeTracker } from '../../../engine/changes.ts';
import type { Component } from '../../../engine/component.ts';
import type { Context } from '../../../engine/context.ts';
import { IdIndex } from '../../../engine/id-index.ts';
import { PlaceTracker } from '../../../queries/places/tracker.ts';
import type { ContactHost } from './contacts.ts';
import { fitJoint, type JointSpec, jointSpec } from './joint-spec.ts';
import { JointTick } from './joint-tick.ts';
import { ascending } from './proxy.ts';
import type { Region } from './region.ts';

const entitiesOf = (spec: JointSpec | undefined): number[] => (spec ? [spec.settings.a, spec.settings.b] : []);
const bodiesOf = (spec: JointSpec | undefined): number[] => spec?.ends.map((end) => end.body) ?? [];

/** Keeps the joints of all regions equal to the entities, and writes back what they felt. */
export class Joints {
  /** The joints whose entities and records may disagree. */
  readonly #suspects = new Set<number>();
  readonly #specs = new Map<number, JointSpec>();
  readonly #homes = new Map<number, Region>();
  readonly #byEntity = new IdIndex();
  readonly #byBody = new IdIndex();
  readonly #changes = new ChangeTracker([joint]);
  readonly #places: PlaceTracker;
  #ticks: JointTick[] = [];
  /** Those that have broken or lost an end in this tick. */
  #ended: number[] = [];

  constructor(
    private readonly context: Context<Component>,
    private readonly host: ContactHost,
  ) {
    this.#places = new PlaceTracker(context, [body]);
  }

  isJointed(id: number): boolean {
    return this.#byBody.has(id);
  }

  readonly partnersOf = (id: number): number[] =>
    Array.from(
      this.#byBody.get(id),
      (each) => bodiesOf(this.#specs.get(each)).find((other) => other !== id) ?? 0,
    ).filter(Boolean);

  /** A link of a chain, or a body on a spring or on a joint that can break, may need more steps than most. */
  isDemanding(id: number): boolean {
    const ids = this.#byBody.get(id);
    if (ids.size !== 1) return ids.size > 1;
    const { breakForce, kind } = (this.#specs.get([...ids][0]) as JointSpec).settings;
    return breakForce !== undefined || kind === 'spring';
  }

  /** Has the joints of a body checked again. */
  suspect(id: number): void {
    for (const each of this.#byBody.get(id)) this.#suspects.add(each);
  }

  /** Follows a restore, which has let a region go or loaded it. */
  adopt(region: Region, isLoaded: boolean): void {
    for (const id of region.joints.keys()) {
      this.#suspects.add(id);
      if (isLoaded) this.#homes.set(id, region);
      else this.#homes.delete(id);
    }
  }

  /** Takes up edits, and gives the bodies whose partners may have changed. */
  follow(): number[] {
    const suspects = this.#suspects;
    for (const id of this.#changes.since(this.context)) suspects.add(id);
    for (const entity of this.#places.moved()) for (const id of this.#byEntity.get(entity)) suspects.add(id);
    return ascending(suspects).flatMap((id) => this.#respecify(id));
  }

  /** The dynamic bodies whose joints reach into another region. */
  straddlers(): number[] {
    return [...this.#suspects].flatMap((id) => {
      const bodies = bodiesOf(this.#specs.get(id));
      const [first, second] = bodies.map((each) => this.host.regionOf(each));
      return first && second && first !== second ? bodies : [];
    });
  }

  /** Brings the regions' joints up to date, once their bodies and scenery are. */
  install(): void {
    for (const id of ascending(this.#suspects)) {
      const spec = this.#specs.get(id);
      const [first, second] = bodiesOf(spec);
      const region = first === second ? undefined : (this.host.regionOf(first) ?? this.host.regionOf(second));
      const home = this.#homes.get(id);
      const left = home === region ? undefined : home?.joints.get(id);
      if (left) home?.removeJoint(left);
      this.#homes.delete(id);
      if (!spec || !region) continue;
      fitJoint(region, spec);
      this.#homes.set(id, region);
    }
    this.#suspects.clear();
  }

  /** `undefined` if none of a region's joints is awake. */
  beginTick(region: Region): JointTick | undefined {
    const joints = [...region.joints.values()].flatMap((record) => {
      const bodies = record.bodies.map((id) => this.host.proxyOf(id));
      for (const carrier of bodies.filter((each) => each?.isKinematic && each.isMoving))
        for (const other of bodies) if (other?.matter && other !== carrier) region.wake(other);
      const isAwake = bodies.some((each) => each?.matter && !region.nativeOf(each).isSleeping());
      return isAwake ? [{ record, spec: this.#specs.get(record.id) as JointSpec, bodies }] : [];
    });
    if (joints.length === 0) return undefined;
    const tick = new JointTick(region, joints, this.context.dt);
    this.#ticks.push(tick);
    return tick;
  }

  /** Writes each joint's position and force, and removes those that have ended. */
  finish(): void {
    const { context } = this;
    const { numbers, offsets } = context.peek(joint);
    const outcomes = this.#ticks.flatMap((tick) => tick.finish()).sort((a, b) => a.spec.id - b.spec.id);
    for (const { spec, position, force, point } of outcomes) {
      if (!Number.isFinite(position + force)) continue;
      const at = context.write(joint, spec.id);
      numbers[at + offsets.position] = position;
      numbers[at + offsets.force] = force;
      const { breakForce = Infinity, a, b } = spec.settings;
      if (force <= breakForce) continue;
      context.emit({
        type: 'break',
        key: `break:${context.causeOf(spec.id)}:${context.tick}`,
        position: point,
        source: spec.id,
        target: a || b,
        force,
      });
      this.#ended.push(spec.id);
    }
    for (const id of this.#ended.filter((each) => context.has(each, joint))) {
      const isAlone = context.componentsOf(id).length === 1 && context.childrenOf(id).length === 0;
      if (isAlone) context.remove(id);
      else context.set(id, { joint: null });
    }
    this.#ticks = [];
    this.#ended = [];
  }

  #respecify(id: number): number[] {
    const [before, spec] = [this.#specs.get(id), jointSpec(this.context, id)];
    if (spec) this.#specs.set(id, spec);
    else this.#specs.delete(id);
    if (!spec && this.context.has(id, joint)) this.#ended.push(id);
    for (const entity of entitiesOf(before)) this.#byEntity.delete(entity, id);
    for (const entity of entitiesOf(spec)) this.#byEntity.add(entity, id);
    for (const entity of [...entitiesOf(before), ...entitiesOf(spec)])
      if (this.#byEntity.has(entity)) this.#places.watch(entity);
      else this.#places.unwatch(entity);
    const [old, bodies] = [bodiesOf(before), bodiesOf(spec)];
    if (old[0] === bodies[0] && old[1] === bodies[1]) return [];
    for (const each of old) this.#byBody.delete(each, id);
    for (const each of bodies) this.#byBody.add(each, id);
    return [...old, ...bodies];
  }
}
