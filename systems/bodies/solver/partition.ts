import { vec3 } from '../../../engine/math/index.ts';
import { ascending, type BodyProxy, byId } from './proxy.ts';
import { ProxyTree } from './proxy-tree.ts';
import { Region, type SavedRegion, type TouchListener } from './region.ts';

/** Metres along each axis. Bodies join a region whose origin is this near, where a float resolves 4 µm. */
const joiningDistance = 64;

/** They leave it beyond this distance, and as far again as they go in `leavingSeconds`. */
const leavingDistance = 96;
const leavingSeconds = 2;

/** A region with fewer awake bodies than this takes whatever steps any of them needs. */
const leastCrowd = 16;

/** The most bodies that are moved out of a crowd as one group. */
const largestIsolated = 64;

export interface PartitionHost {
  readonly gravity: vec3.ReadonlyVec3;
  readonly beforeTouch: TouchListener;
  /** The bodies that one is jointed to. */
  partnersOf(id: number): readonly number[];
  /** Told before a body leaves a region, and after it has joined one. */
  leaving(proxy: BodyProxy, region: Region): void;
  joined(proxy: BodyProxy): void;
}

function apart(a: vec3.ReadonlyVec3, b: vec3.ReadonlyVec3): number {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}

function middleOf(group: readonly BodyProxy[]): vec3.Vec3 {
  const places = group.map(({ position }) => position);
  return vec3.lerp(
    places.reduce((a, b) => vec3.min(a, b)),
    places.reduce((a, b) => vec3.max(a, b)),
    0.5,
  );
}

/**
 * Shares the dynamic bodies out among regions. Two whose fat bounds meet, or that are jointed, are in the same one, so
 * each region can be stepped alone. Within that rule a group goes to a region whose origin is near it.
 */
export class Partition {
  readonly bodies = new ProxyTree();
  /** In rising order of id. */
  regions: Region[] = [];

  constructor(private readonly host: PartitionHost) {}

  regionOf(id: number): Region | undefined {
    return this.bodies.get(id)?.region;
  }

  /** Takes up saved regions, keeping those that it already has. It gives those that it let go, and the new ones. */
  restore(saved: readonly SavedRegion[]): { dropped: Region[]; loaded: Region[] } {
    const wanted = new Set<SavedRegion | undefined>(saved);
    const dropped = this.regions.filter((region) => !wanted.has(region.saved));
    const kept = new Map(this.regions.map((region) => [region.saved, region]));
    for (const region of dropped) {
      for (const id of region.members.keys()) this.bodies.delete(id);
      region.free();
    }
    this.regions = saved.map((each) => kept.get(each) ?? new Region(each, this.host.gravity, this.host.beforeTouch));
    const loaded = this.regions.filter((region) => !kept.has(region.saved));
    for (const region of loaded) {
      for (const proxy of region.members.values()) {
        this.bodies.put(proxy);
        proxy.region = region;
      }
    }
    return { dropped, loaded };
  }

  remove(proxy: BodyProxy): void {
    this.#leave(proxy);
    this.bodies.delete(proxy.id);
  }

  /** Restores the rule for a body that is new, or has new fat bounds or joints. */
  settle(proxy: BodyProxy): void {
    const neighbours = this.#neighboursOf(proxy).filter(({ region }) => region);
    if (!proxy.region)
      this.#move([proxy], neighbours.length ? this.#homeOf(neighbours[0]) : this.#regionNear(proxy.position, false));
    for (const other of neighbours) if (this.#homeOf(other) !== this.#homeOf(proxy)) this.#merge(proxy, other);
  }

  hasStrayed(proxy: BodyProxy): boolean {
    const home = proxy.region;
    return home !== undefined && apart(proxy.position, home.origin) > leavingDistance + proxy.speed * leavingSeconds;
  }

  /** Moves the groups of some bodies to the regions where they now belong. */
  rehome(proxies: readonly BodyProxy[], isDemanding: (proxy: BodyProxy) => boolean): void {
    const seen = new Set<BodyProxy>();
    for (const proxy of proxies) {
      if (seen.has(proxy)) continue;
      const group = this.#groupOf(proxy, Infinity);
      for (const member of group) seen.add(member);
      const home = this.#homeOf(proxy);
      const isStrenuous = home.isStrenuous && group.some(isDemanding);
      const middle = middleOf(group);
      if (isStrenuous !== home.isStrenuous || apart(middle, home.origin) > joiningDistance)
        this.#move(group, this.#regionNear(middle, isStrenuous));
    }
  }

  /** Moves small groups that need more steps out of a region where `crowd` bodies are awake. */
  isolate(demanding: readonly BodyProxy[], crowd: number): void {
    if (crowd < leastCrowd) return;
    const limit = Math.min(crowd / 2, largestIsolated);
    const seen = new Set<BodyProxy>();
    for (const proxy of demanding) {
      if (seen.has(proxy) || this.#homeOf(proxy).isStrenuous) continue;
      const group = this.#groupOf(proxy, limit);
      for (const member of group) seen.add(member);
      if (group.length <= limit) this.#move(group, this.#regionNear(middleOf(group), true));
    }
  }

  dropEmptyRegions(): void {
    if (this.regions.every(({ members }) => members.size > 0)) return;
    for (const region of this.regions) if (region.members.size === 0) region.free();
    this.regions = this.regions.filter(({ members }) => members.size > 0);
  }

  #homeOf({ region }: BodyProxy): Region {
    return region as Region;
  }

  #neighboursOf({ id, fatBounds }: BodyProxy): BodyProxy[] {
    const partners = ascending(this.host.partnersOf(id)).flatMap((other) => this.bodies.get(other) ?? []);
    return [...this.bodies.within(fatBounds), ...partners];
  }

  /** All in a body's region that must stay with it. The search stops once it has found more than `limit`. */
  #groupOf(proxy: BodyProxy, limit: number): BodyProxy[] {
    const home = this.#homeOf(proxy);
    const group = new Set([proxy]);
    for (const member of group) {
      if (group.size > limit) break;
      for (const other of this.#neighboursOf(member)) if (other.region === home) group.add(other);
    }
    return [...group];
  }

  /** The smaller group joins the larger, which is never searched much further than the smaller reaches. */
  #merge(first: BodyProxy, second: BodyProxy): void {
    for (let limit = 4; ; limit *= 4) {
      const [one, other] = [first, second].map((proxy) => this.#groupOf(proxy, limit));
      if (Math.min(one.length, other.length) > limit) continue;
      if (one.length <= other.length) this.#move(one, this.#homeOf(second));
      else this.#move(other, this.#homeOf(first));
      return;
    }
  }

  #regionNear(place: vec3.ReadonlyVec3, isStrenuous: boolean): Region {
    const { regions, host } = this;
    const near = regions.find(
      (region) => region.isStrenuous === isStrenuous && apart(place, region.origin) <= joiningDistance,
    );
    if (near) return near;
    const region = new Region(
      { id: (regions.at(-1)?.id ?? 0) + 1, origin: place, isStrenuous },
      host.gravity,
      host.beforeTouch,
    );
    regions.push(region);
    return region;
  }

  #move(group: readonly BodyProxy[], to: Region): void {
    for (const proxy of group.toSorted(byId)) {
      this.#leave(proxy);
      to.add(proxy);
      proxy.region = to;
      this.host.joined(proxy);
    }
  }

  #leave(proxy: BodyProxy): void {
    const home = proxy.region;
    if (!home) return;
    this.host.leaving(proxy, home);
    home.remove(proxy);
  }
}
