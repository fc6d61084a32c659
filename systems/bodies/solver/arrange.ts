import { vec3 } from '../../../engine/math/index.ts';
import type { AwakeBodies } from './awake.ts';
import type { FatBounds } from './fat-bounds.ts';
import { edit } from './mirror.ts';
import { isUnusual, usualDemand } from './pace.ts';
import type { Partition } from './partition.ts';
import { ascending, type BodyProxy } from './proxy.ts';
import type { TickParts } from './region-tick.ts';
import { piecesTouching, stir } from './rubble.ts';
import { Sweeps } from './sweeps.ts';

/** Groups of bodies are checked for having left their region once in this many ticks, unless they are fast or moved. */
const rehomingInterval = 32;

/** m/s. */
const wanderingSpeed = 100;
const stirringSpeed = 0.02;

/** Before each tick, gives the awake bodies their fat bounds and their regions. */
export class Arranger {
  /** The bodies that have new fat bounds. Its caller empties it. */
  readonly renewed = new Set<BodyProxy>();

  constructor(
    private readonly partition: Partition,
    private readonly awake: AwakeBodies,
    private readonly fatBounds: FatBounds,
    private readonly parts: TickParts,
  ) {}

  /** `carriers` are the kinematic bodies that move. It gives the bodies that will be struck. */
  arrange(tick: number, carriers: Iterable<BodyProxy>, hasRubble: boolean): BodyProxy[] {
    const { partition, awake } = this;
    const unsettled = new Set(this.parts.joints.straddlers());
    const renew = (proxy: BodyProxy, farther: number): void => {
      if (!this.fatBounds.renew(proxy, this.fatBounds.needs(proxy, farther)) && proxy.region) return;
      partition.bodies.put(proxy);
      unsettled.add(proxy.id);
      this.renewed.add(proxy);
    };
    if (hasRubble) this.#stirRubble([...awake.list, ...carriers]);
    for (const proxy of awake.list) renew(proxy, 0);
    const struck = this.#foresee([...awake.list, ...carriers]);
    for (const [proxy, farther] of struck) {
      if (proxy.isKinematic) continue;
      if (proxy.isRubble) stir(proxy);
      awake.add(proxy);
      renew(proxy, farther);
    }
    const isDue = tick % rehomingInterval === 0;
    const isMisplaced = (proxy: BodyProxy): boolean =>
      ((isDue || proxy.edits & edit.pose || proxy.speed > wanderingSpeed) && partition.hasStrayed(proxy)) ||
      (isDue && proxy.region?.isStrenuous === true);
    partition.rehome(awake.list.filter(isMisplaced), this.#isDemanding);
    for (const id of ascending(unsettled)) partition.settle(partition.bodies.get(id) as BodyProxy);
    if (awake.list.some(this.#isDemanding))
      for (const members of awake.byRegion().values())
        partition.isolate(members.filter(this.#isDemanding), members.length);
    return [...struck.keys()];
  }

  /** Loosens the fragments in the way of other bodies, which they would otherwise stop as a wall does. */
  #stirRubble(movers: readonly BodyProxy[]): void {
    for (const mover of movers) {
      const { dt } = this.parts;
      if (mover.isPiece || mover.speedAfter(dt, 0) + mover.spin * mover.extent.swing < stirringSpeed) continue;
      for (const proxy of mover.isRubble ? piecesTouching(mover) : this.#rubbleNear(mover)) {
        stir(proxy);
        this.awake.add(proxy);
      }
    }
  }

  #rubbleNear(mover: BodyProxy): BodyProxy[] {
    const reach = mover.extent.radius + this.fatBounds.margin + mover.speed * this.parts.dt;
    return this.partition.bodies
      .within(this.fatBounds.needs(mover))
      .filter(
        (proxy) => proxy.isRubble && vec3.distance(proxy.position, mover.position) <= proxy.extent.radius + reach,
      );
  }

  #foresee(movers: readonly BodyProxy[]): Sweeps['struck'] {
    const { dt, kinematics } = this.parts;
    const sweeps = new Sweeps(dt, this.fatBounds.margin);
    for (const proxy of movers) {
      if (!sweeps.isFast(proxy)) continue;
      const reach = this.fatBounds.needs(proxy);
      for (const other of this.partition.bodies.within(reach)) if (other !== proxy) sweeps.test(proxy, other);
      if (!proxy.isKinematic) for (const other of kinematics.within(reach)) sweeps.test(proxy, other);
    }
    return sweeps.struck;
  }

  readonly #isDemanding = (proxy: BodyProxy): boolean => {
    const { pacer, joints } = this.parts;
    const demand = usualDemand();
    pacer.include(demand, proxy);
    return isUnusual(demand) || joints.isDemanding(proxy.id);
  };
}
