import type { Component } from '../../../engine/component.ts';
import type { Context } from '../../../engine/context.ts';
import { quat, vec3 } from '../../../engine/math/index.ts';
import { pairKey } from '../../keys.ts';
import type { ColliderRecord } from '../rapier/colliders.ts';
import * as rapier from '../rapier/rapier.ts';
import type { BodyProxy } from './proxy.ts';
import type { Region } from './region.ts';

interface Touch {
  readonly position: vec3.Vec3;
  /** From the first collider towards the second. */
  readonly normal: vec3.Vec3;
}

/** Two entities whose colliders have begun or ceased to touch in this tick. */
interface Pair {
  readonly source: number;
  readonly target: number;
  readonly wasTouching: boolean;
  began?: Touch & { readonly speed: number };
}

export interface ContactHost {
  regionOf(id: number): Region | undefined;
  /** A dynamic or a kinematic body. */
  proxyOf(id: number): BodyProxy | undefined;
}

/** Metres. Points that are this much less deep than the deepest still count as touching. */
const touchDepth = 0.005;

/** The middle of the points at which two colliders touch, on the first. Meshes and terrains list no solver contacts. */
export function touchOf({ world, origin }: Region, first: number, second: number): Touch | undefined {
  const points: (Touch & { gap: number })[] = [];
  world.narrowPhase.contactPair(first, second, world.bodies, (manifold, flipped) => {
    const normal = rapier.fromVector(flipped ? manifold.localNormal2() : manifold.localNormal1());
    for (let index = manifold.numContacts() - 1; index >= 0; index--) {
      const point = (
        flipped ? manifold.localContactPoint2(index) : manifold.localContactPoint1(index)
      ) as rapier.Vector;
      points.push({ position: rapier.fromVector(point), normal, gap: manifold.contactDist(index) });
    }
  });
  if (points.length === 0) return undefined;
  const deepest = points.reduce((best, point) => (point.gap < best.gap ? point : best));
  const touching = points.filter(({ gap }) => gap <= deepest.gap + touchDepth);
  let middle: vec3.Vec3 = [0, 0, 0];
  for (const { position } of touching) middle = vec3.addScaled(middle, position, 1 / touching.length);
  const collider = world.getCollider(first);
  const rotation = rapier.fromRotation(collider.rotation());
  const place = vec3.add(origin, rapier.fromVector(collider.translation()));
  return { position: vec3.add(place, quat.rotate(rotation, middle)), normal: quat.rotate(rotation, deepest.normal) };
}

/** The N·s with which two colliders pushed each other apart in the last step. */
export function impulseBetween({ world }: Region, first: ColliderRecord, second: ColliderRecord): number {
  let impulse = 0;
  world.narrowPhase.contactPair(first.handle, second.handle, world.bodies, (manifold) => {
    for (let index = manifold.numContacts() - 1; index >= 0; index--) impulse += manifold.contactImpulse(index);
  });
  return impulse;
}

/** The source is a body, and the younger one if both are. */
const sourceFirst = (a: ColliderRecord, b: ColliderRecord): ColliderRecord[] => (a.body > b.body ? [a, b] : [b, a]);

/**
 * Turns the touches of colliders into the `contact` and `separate` events of entities. It compares the start of a tick
 * with its end, so no event comes of how a body or a terrain is divided, or of a move to another region.
 */
export class Contacts {
  readonly #pairs = new Map<string, Pair>();

  constructor(
    private readonly context: Context<Component>,
    private readonly host: ContactHost,
  ) {}

  readonly beforeTouch = (first: ColliderRecord, second: ColliderRecord): Pair => {
    const [mover, other] = sourceFirst(first, second);
    const [source, target] = [mover.body, other.body || other.entity];
    const key = `${source} ${target}`;
    const pair = this.#pairs.get(key) ?? { source, target, wasTouching: this.#areTouching(source, target) };
    this.#pairs.set(key, pair);
    return pair;
  };

  /** Takes up a step's events, and gives those of colliders that have parted. Proxies must still hold the velocities from before the tick. */
  drain(region: Region, queue: rapier.EventQueue): (readonly [ColliderRecord, ColliderRecord, boolean])[] {
    const changes: [ColliderRecord, ColliderRecord, boolean][] = [];
    queue.drainCollisionEvents((first, second, started) => {
      const [a, b] = [region.colliders.withHandle(first), region.colliders.withHandle(second)];
      if (a && b) changes.push([a, b, started]);
    });
    // Rapier forgets the contacts of two fixed colliders, but a firm fragment must know what it lies on.
    const real = changes.filter(([a, b, started]) => started || !region.isFirm(a) || !region.isFirm(b));
    for (const [a, b, started] of real) {
      const pair = this.beforeTouch(a, b);
      region.setTouching(a, b, started);
      if (!started || pair.wasTouching || pair.began) continue;
      const [mover, other] = sourceFirst(a, b);
      const touch = touchOf(region, other.handle, mover.handle);
      if (!touch) continue;
      const along = (id: number): number =>
        vec3.dot(this.host.proxyOf(id)?.velocityAt(touch.position) ?? [0, 0, 0], touch.normal);
      const speed = Math.max(along(pair.target) - along(pair.source), 0);
      if (Number.isFinite(speed + vec3.dot(touch.position, touch.normal))) pair.began = { ...touch, speed };
    }
    return real.filter(([, , started]) => !started);
  }

  emit(): void {
    const { context } = this;
    const pairs = [...this.#pairs.values()].sort((a, b) => a.source - b.source || a.target - b.target);
    this.#pairs.clear();
    for (const { source, target, wasTouching, began } of pairs) {
      if (began)
        context.emit({ type: 'contact', key: pairKey(context, 'contact', source, target), source, target, ...began });
      if ((wasTouching || began) && !this.#areTouching(source, target))
        context.emit({ type: 'separate', position: this.host.proxyOf(source)?.position, source, target });
    }
  }

  #areTouching(a: number, b: number): boolean {
    const [mover, other] = this.host.regionOf(a) ? [a, b] : [b, a];
    const region = this.host.regionOf(mover);
    for (const record of region?.colliders.ownedBy(mover) ?? [])
      for (const { body, entity } of (region as Region).touching(record)) if ((body || entity) === other) return true;
    return false;
  }
}
