import { vec3 } from '../../../engine/math/index.ts';
import type { Solid } from '../../../queries/solids/solid.ts';
import type { Solids } from '../../../queries/solids/solids.ts';
import type { ColliderRecord } from '../rapier/colliders.ts';
import * as rapier from '../rapier/rapier.ts';
import { ascending, type BodyProxy } from './proxy.ts';
import type { ProxyTree } from './proxy-tree.ts';
import type { Region } from './region.ts';
import { hiddenFrom, mayHaveSeams } from './seams.ts';

/** A body, and the solids that it may slide from one to another of, each with the body's velocity relative to it. */
interface Slider {
  readonly proxy: BodyProxy;
  readonly floors: readonly { readonly solid: Solid; readonly velocity: vec3.Vec3 }[];
}

/** Hides divisions from the bodies of a region for one tick: the joints of flush solids, and those of a terrain. */
export class PairFilter implements rapier.PhysicsHooks {
  readonly #sliders: Slider[] = [];
  /** For each collider, the solids that it passes over in this step. */
  readonly #hidden = new Map<ColliderRecord, ReadonlySet<number>>();

  constructor(
    private readonly region: Region,
    awake: readonly BodyProxy[],
    private readonly solids: Solids,
    private readonly kinematics: ProxyTree,
  ) {
    let decks = false;
    for (const { extent } of region.members.values()) decks ||= extent.parts.length > 1;
    for (const proxy of awake) {
      if (proxy.isRubble || (!decks && proxy.scenery.size < 2 && region.replicas.size === 0)) continue;
      const floors = this.#floorsOf(proxy, decks);
      if (floors.length > 1) this.#sliders.push({ proxy, floors });
    }
  }

  /** Readies it for a step of `seconds`, which begins `elapsed` seconds into the tick. */
  prepare(elapsed: number, seconds: number): void {
    this.clear();
    for (const { proxy, floors } of this.#sliders) {
      const neighbours = floors.map(({ solid, velocity }) => ({
        solid,
        offset: vec3.scale(velocity, elapsed),
        motion: vec3.scale(velocity, seconds),
      }));
      for (const record of this.region.colliders.ownedBy(proxy.id)) {
        const hidden = hiddenFrom(this.solids.get(record.entity) as Solid, neighbours);
        if (!hidden) continue;
        this.#hidden.set(record, hidden);
        this.region.world.getCollider(record.handle).setActiveHooks(rapier.ActiveHooks.FILTER_CONTACT_PAIRS);
      }
    }
  }

  clear(): void {
    for (const { handle } of this.#hidden.keys())
      this.region.world.getCollider(handle).setActiveHooks(rapier.ActiveHooks.NONE);
    this.#hidden.clear();
  }

  readonly filterContactPair = (first: number, second: number): rapier.SolverFlags | null => {
    const a = this.region.colliders.withHandle(first) as ColliderRecord;
    const b = this.region.colliders.withHandle(second) as ColliderRecord;
    return this.#passes(a, b) || this.#passes(b, a) ? null : rapier.SolverFlags.COMPUTE_IMPULSE;
  };

  readonly filterIntersectionPair = (): boolean => false;

  #passes(mover: ColliderRecord, { window, entity }: ColliderRecord): boolean {
    if (window === undefined) return this.#hidden.get(mover)?.has(entity) ?? false;
    return this.region.members.get(mover.owner)?.terrainWindows.get(entity)?.geometry.variant !== window;
  }

  /** Its scenery, and with `decks` the parts of the dynamic bodies that it touches. */
  #floorsOf(proxy: BodyProxy, decks: boolean): Slider['floors'] {
    const { region } = this;
    const owners = new Set(proxy.scenery);
    for (const record of decks ? region.colliders.ownedBy(proxy.id) : [])
      for (const { owner } of region.touching(record))
        if ((region.members.get(owner)?.extent.parts.length ?? 0) > 1) owners.add(owner);
    return ascending(owners).flatMap((id) => {
      const carrier = region.members.get(id) ?? this.kinematics.get(id);
      const velocity = carrier ? vec3.subtract(proxy.velocity, carrier.velocityAt(proxy.position)) : proxy.velocity;
      const parts = carrier?.extent.parts ?? [this.solids.get(id) as Solid];
      return parts.filter(mayHaveSeams).map((solid) => ({ solid, velocity }));
    });
  }
}
