import { breakable, fragment } from '../../../components/breakable.ts';
import type { Component } from '../../../engine/component.ts';
import type { Context } from '../../../engine/context.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { solidsOf } from '../../../queries/solids/solids.ts';
import type { Blow } from '../blow.ts';
import { Stepper } from '../rapier/internals.ts';
import type { LumpCache } from '../rapier/lumps.ts';
import { Arranger } from './arrange.ts';
import { AwakeBodies } from './awake.ts';
import { Blows } from './blows.ts';
import { Contacts } from './contacts.ts';
import { FatBounds } from './fat-bounds.ts';
import { Joints } from './joints.ts';
import { BodyTables, edit, isZero, slots } from './mirror.ts';
import { Outfitter } from './outfit.ts';
import { Pacer } from './pace.ts';
import { Partition } from './partition.ts';
import { BodyProxy, byId } from './proxy.ts';
import type { Region, SavedRegion } from './region.ts';
import { type TickParts, tickRegion } from './region-tick.ts';
import { Roster } from './roster.ts';
import { Scenery } from './scenery.ts';

/**
 * Steps the bodies. Its state is its regions; all else here is a cache. A restored solver looks at more than one that
 * ran straight through, so nothing may touch a region unless an entity really differs from it, and then in order of id.
 */
export class Solver {
  /** Those that breakable solids took in the last step. */
  blows: readonly Blow[] = [];
  readonly #roster: Roster;
  readonly #partition: Partition;
  readonly #scenery: Scenery;
  readonly #outfitter: Outfitter;
  readonly #fatBounds: FatBounds;
  readonly #parts: TickParts;
  readonly #arranger: Arranger;
  readonly #active = new AwakeBodies();
  /** The kinematic bodies that have a velocity. */
  readonly #carriers = new Set<BodyProxy>();
  /** The dynamic bodies that must find their scenery again, and those that have yet to get colliders in their region. */
  readonly #unsurveyed: Set<BodyProxy>;
  readonly #arrivals = new Set<BodyProxy>();

  constructor(
    private readonly context: Context<Component>,
    lumps: LumpCache,
  ) {
    const { dt, gravity } = context;
    const solids = solidsOf(context);
    const host = { regionOf: (id: number) => this.#partition.regionOf(id), proxyOf: (id: number) => this.proxyOf(id) };
    const contacts = new Contacts(context, host);
    const joints = new Joints(context, host);
    const { partnersOf } = joints;
    this.#partition = new Partition({
      gravity,
      beforeTouch: contacts.beforeTouch,
      partnersOf,
      leaving: (proxy, region) => this.#scenery.release(proxy, region),
      joined: (proxy) => {
        for (const list of [this.#active, this.#unsurveyed, this.#arrivals]) list.add(proxy);
        joints.suspect(proxy.id);
      },
    });
    this.#roster = new Roster(context, solids);
    this.#scenery = new Scenery(context, solids, this.#partition, partnersOf);
    this.#outfitter = new Outfitter(context, solids, lumps);
    this.#fatBounds = new FatBounds(dt, vec3.length(gravity));
    const { kinematics } = this.#scenery;
    this.#parts = { dt, solids, kinematics, stepper: new Stepper(), pacer: new Pacer(dt), contacts, joints };
    this.#arranger = new Arranger(this.#partition, this.#active, this.#fatBounds, this.#parts);
    this.#unsurveyed = this.#arranger.renewed;
  }

  get regions(): readonly Region[] {
    return this.#partition.regions;
  }

  proxyOf(id: number): BodyProxy | undefined {
    return this.#partition.bodies.get(id) ?? this.#scenery.kinematics.get(id);
  }

  restore(saved: readonly SavedRegion[]): void {
    const { dropped, loaded } = this.#partition.restore(saved);
    for (const [index, region] of [...dropped, ...loaded].entries()) {
      const isLoaded = index >= dropped.length;
      this.#parts.joints.adopt(region, isLoaded);
      for (const proxy of region.members.values()) {
        this.#roster.suspect(proxy.id);
        this.#parts.joints.suspect(proxy.id);
        if (isLoaded) this.#unsurveyed.add(proxy);
        else this.#unsurveyed.delete(proxy);
        if (isLoaded && !proxy.isAsleep) this.#active.add(proxy);
        else this.#active.delete(proxy);
      }
    }
  }

  /** Gives every body that may have moved or changed since the last step. */
  step(): readonly number[] {
    const { context } = this;
    const { joints, contacts } = this.#parts;
    solidsOf(context);
    const suspects = this.#roster.collect();
    const tables = new BodyTables(context);
    const kinematics = suspects.bodies.filter((id) => this.#takeUp(id, suspects.reshaped.has(id), tables));
    for (const id of joints.follow()) {
      const proxy = this.#partition.bodies.get(id);
      if (proxy) this.#unsurveyed.add(proxy);
    }
    const struck = this.#arranger.arrange(context.tick, this.#carriers, context.peek(fragment).count > 0);
    const carriers = Array.from(this.#carriers, ({ id }) => id);
    this.#furnish(suspects.solids && [...kinematics, ...carriers, ...suspects.solids], tables);
    joints.install();
    this.#partition.dropEmptyRegions();
    const moved = [...this.#tickRegions(tables), ...this.#moveKinematics(kinematics, tables)];
    for (const proxy of struck) Object.assign(proxy, { lookAhead: 0, sweepSteps: 1 });
    contacts.emit();
    joints.finish();
    this.#roster.wrote(moved);
    return [...suspects.bodies, ...moved];
  }

  free(): void {
    this.#partition.restore([]);
    this.#parts.stepper.free();
  }

  /** Takes up an entity's edits, and says whether it is or was a kinematic body. */
  #takeUp(id: number, isReshaped: boolean, tables: BodyTables): boolean {
    const type = tables.typeOf(id);
    const [isRoot, isKinematic] = [type !== undefined, type === 'kinematic'];
    const known = this.proxyOf(id);
    const isKept = isRoot && known?.isKinematic === isKinematic;
    if (known && !isKept) this.#drop(known);
    if (isRoot) {
      const proxy = isKept ? known : new BodyProxy(id);
      proxy.edits |= tables.read(id, proxy.mirror);
      if (isReshaped || proxy.edits & edit.settings) this.#outfitter.fit(proxy);
      if (isKinematic) this.#placeKinematic(proxy);
      else if (proxy.edits) this.#wake(proxy);
    }
    return isKinematic || known?.isKinematic === true;
  }

  /** Any edit wakes a body, but for one that puts it to sleep. */
  #wake(proxy: BodyProxy): void {
    if (!(proxy.edits & edit.sleep)) proxy.mirror[slots.asleep] = 0;
    this.#active.add(proxy);
  }

  #drop(proxy: BodyProxy): void {
    for (const list of [this.#active, this.#carriers, this.#unsurveyed]) list.delete(proxy);
    if (proxy.isKinematic) this.#scenery.kinematics.delete(proxy.id);
    else this.#partition.remove(proxy);
  }

  #placeKinematic(proxy: BodyProxy): void {
    proxy.edits = 0;
    proxy.fatBounds.set(this.#fatBounds.needs(proxy));
    this.#scenery.kinematics.put(proxy);
    if (proxy.isMoving) this.#carriers.add(proxy);
    else this.#carriers.delete(proxy);
  }

  /**
   * Gives each region the colliders of its new members, and of its scenery. The scenery in `changed` may be out of date,
   * or all of it if that is `undefined`.
   */
  #furnish(changed: readonly number[] | undefined, tables: BodyTables): void {
    const scenery = this.#scenery;
    for (const proxy of [...this.#arrivals].sort(byId)) this.#outfitter.fit(proxy);
    for (const proxy of changed ? this.#unsurveyed : this.#partition.bodies.all()) scenery.survey(proxy);
    this.#arrivals.clear();
    this.#unsurveyed.clear();
    for (const id of new Set(changed)) scenery.follow(id);
    for (const region of this.regions) {
      if (!changed) for (const id of region.visitors.keys()) region.stale.add(id);
      if (region.stale.size && region.members.size) scenery.furnish(region, tables);
    }
  }

  #tickRegions(tables: BodyTables): number[] {
    const moved: number[] = [];
    const groups = this.#active.byRegion();
    const breakables = this.context.peek(breakable);
    const blows = breakables.count ? new Blows((entity) => breakables.rowOf(entity) >= 0) : undefined;
    const parts = { ...this.#parts, blows };
    this.blows = blows?.found ?? [];
    for (const region of this.regions) {
      const active = groups.get(region);
      if (!active && !region.needsStep) continue;
      for (const proxy of tickRegion(region, active ?? [], parts)) {
        moved.push(proxy.id);
        tables.writeMotion(proxy.id, proxy.mirror);
        tables.writePose(proxy.id, proxy.mirror);
        if (proxy.isAsleep) this.#active.delete(proxy);
        else this.#active.add(proxy);
      }
    }
    return moved;
  }

  /** Gives those whose entities it has changed. */
  #moveKinematics(edited: readonly number[], tables: BodyTables): number[] {
    const proxies = new Set([...this.#carriers, ...edited.flatMap((id) => this.#scenery.kinematics.get(id) ?? [])]);
    return [...proxies].flatMap((proxy) => {
      const { id, mirror, isMoving } = proxy;
      if (!isMoving && proxy.isAsleep && isZero(mirror, slots.force, 6)) return [];
      mirror.fill(0, slots.force, slots.force + 6);
      mirror[slots.asleep] = isMoving ? 0 : 1;
      if (isMoving) proxy.advance(this.context.dt);
      tables.writeMotion(id, mirror);
      if (isMoving) tables.writePose(id, mirror);
      return id;
    });
  }
}
