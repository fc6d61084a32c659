import { type Body, body } from '../../../components/body.ts';
import type { Component } from '../../../engine/component.ts';
import type { Context } from '../../../engine/context.ts';
import { isConcave } from '../../../queries/solids/convexes.ts';
import type { Solids } from '../../../queries/solids/solids.ts';
import { keepsWindow, scenerySpecs } from '../rapier/scenery-specs.ts';
import { type BodyTables, edit } from './mirror.ts';
import type { Partition } from './partition.ts';
import { ascending, BodyProxy } from './proxy.ts';
import { ProxyTree } from './proxy-tree.ts';
import type { Region } from './region.ts';

/**
 * Gives each region the fixed solids and the kinematic bodies that its members are near, and no others: a step and a
 * snapshot of Rapier's cost every collider that it has.
 */
export class Scenery {
  /** Reprise moves these itself, in double precision. Each region that one is near has a replica that follows it. */
  readonly kinematics = new ProxyTree();

  constructor(
    private readonly context: Context<Component>,
    private readonly solids: Solids,
    private readonly partition: Partition,
    private readonly partnersOf: (id: number) => readonly number[],
  ) {}

  /** Finds what a body is near, after its fat bounds, its region or its joints have changed. */
  survey(proxy: BodyProxy): void {
    const { kinematics } = this;
    const region = proxy.region as Region;
    const near = new Set(kinematics.within(proxy.fatBounds).map(({ id }) => id));
    for (const id of this.partnersOf(proxy.id)) if (kinematics.get(id)) near.add(id);
    region.cover(proxy.fatBounds);
    for (const solid of this.solids.fixedWithin(proxy.fatBounds)) {
      if (!solid.shape.collides) continue;
      near.add(solid.id);
      if (isConcave(solid) && !keepsWindow(solid, proxy)) region.stale.add(solid.id);
    }
    for (const id of proxy.scenery) if (!near.has(id)) this.#unlink(proxy, region, id);
    for (const id of near) this.#link(proxy, region, id);
  }

  release(proxy: BodyProxy, region: Region): void {
    for (const id of proxy.scenery) this.#unlink(proxy, region, id);
  }

  /** Follows a fixed solid or a kinematic body that may have come, gone or changed. */
  follow(id: number): void {
    const { partition } = this;
    const visitors = new Set(this.#visitorsOf(id));
    for (const region of partition.regions) {
      for (const proxy of region.visitors.get(id) ?? []) {
        region.stale.add(id);
        if (!visitors.has(proxy)) this.#unlink(proxy, region, id);
      }
    }
    for (const proxy of visitors) {
      if (proxy.region) this.#link(proxy, proxy.region, id);
    }
  }

  /** Brings a region's colliders and replicas up to date. */
  furnish(region: Region, tables: BodyTables): void {
    for (const id of ascending(region.stale)) {
      const visitors = region.visitors.get(id);
      const isKinematic = visitors && this.kinematics.get(id);
      const replica = region.replicas.get(id);
      if (replica && !isKinematic) region.remove(replica);
      if (isKinematic) this.#replicate(region, id, visitors, tables);
      else {
        const solid = visitors && this.solids.get(id);
        const specs = solid ? scenerySpecs(solid, { origin: region.origin, reach: region.reach, visitors }) : [];
        region.colliders.fit(-id, specs);
      }
    }
    region.stale.clear();
  }

  #visitorsOf(id: number): BodyProxy[] {
    const { bodies } = this.partition;
    const kinematic = this.kinematics.get(id);
    if (kinematic)
      return [
        ...bodies.within(kinematic.fatBounds),
        ...this.partnersOf(id).flatMap((other) => bodies.get(other) ?? []),
      ];
    const solid = this.solids.get(id);
    return solid && !solid.body && solid.shape.collides ? bodies.within(solid.presentBounds) : [];
  }

  #replicate(region: Region, id: number, visitors: ReadonlySet<BodyProxy>, tables: BodyTables): void {
    const replica = region.replicas.get(id) ?? new BodyProxy(id);
    replica.edits |= tables.read(id, replica.mirror);
    if (!region.replicas.has(id)) region.add(replica);
    const settings = this.context.view(id, body) as Body;
    const surroundings = { origin: region.origin, reach: region.reach, visitors };
    const specs = (this.solids.byBody.get(id) ?? []).flatMap((part) => scenerySpecs(part, surroundings, settings));
    region.colliders.fit(-id, specs, replica.handle);
    if (!replica.edits && !replica.isMoving) return;
    if (replica.isMoving) replica.edits |= edit.pose;
    if (replica.edits & edit.pose) for (const record of region.colliders.ownedBy(-id)) region.disturb(record, false);
    replica.flush(region.nativeOf(replica), region.origin, this.context.dt);
    // Locks may have changed the mirror, which must not look like an edit.
    tables.read(id, replica.mirror);
  }

  #link(proxy: BodyProxy, region: Region, id: number): void {
    if (proxy.scenery.has(id)) return;
    proxy.scenery.add(id);
    region.visitors.set(id, (region.visitors.get(id) ?? new Set<BodyProxy>()).add(proxy));
    region.stale.add(id);
  }

  #unlink(proxy: BodyProxy, region: Region, id: number): void {
    const visitors = region.visitors.get(id);
    proxy.scenery.delete(id);
    proxy.terrainWindows.delete(id);
    if (visitors?.delete(proxy) && visitors.size === 0) region.visitors.delete(id);
    region.stale.add(id);
  }
}
