import { body } from '../../components/body.ts';
import { layersMeet } from '../../components/layers.ts';
import { shape } from '../../components/shape/shape.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { sweptBounds } from '../../engine/geometry/bounds.ts';
import { DynamicTree } from '../../engine/geometry/dynamic-tree.ts';
import { firstImpact } from '../../engine/geometry/gjk.ts';
import { IdIndex } from '../../engine/id-index.ts';
import { vec3 } from '../../engine/math/index.ts';
import { PlaceTracker } from '../../queries/places/tracker.ts';
import { convexAt, convexesWithin } from '../../queries/solids/convexes.ts';
import { hasVolume, type Solid } from '../../queries/solids/solid.ts';
import { type Solids, solidsOf } from '../../queries/solids/solids.ts';
import { ascending } from './solver/proxy.ts';

/** Each sensor and a body that is in it, in rising order of both. */
export type Occupancy = readonly (readonly [sensor: number, body: number])[];

export const vacant: Occupancy = Object.freeze([]);

const presence = { outside: 0, passed: 1, inside: 2 } as const;

/** It looks back along the part's motion, so that nothing passes unseen. A sensor that is a mesh counts as its hull. */
function presenceOf(sensor: Solid, part: Solid): number {
  if (!part.shape.collides || !hasVolume(part) || !layersMeet(sensor.shape, part.shape)) return presence.outside;
  const back = vec3.subtract(sensor.displacement, part.displacement);
  const mover = convexAt(part.shape, part.pose);
  const pieces = hasVolume(sensor)
    ? [convexAt(sensor.shape, sensor.pose)]
    : convexesWithin(sensor, sweptBounds(part.presentBounds, back));
  let found: number = presence.outside;
  for (const piece of pieces) {
    const impact = firstImpact(mover, piece, back);
    if (impact) found = Math.max(found, impact.share === 0 ? presence.inside : presence.passed);
  }
  return found;
}

/** Emits `enter` and `exit`. It tests a sensor and a body only when one of them has changed. */
export class Sensors {
  /** Its state. It is a new list after any change. */
  occupancy = vacant;
  readonly #sensors = new Map<number, { readonly solid: Solid; readonly leaf: number }>();
  readonly #tree = new DynamicTree();
  readonly #places: PlaceTracker;
  #bodiesIn = new IdIndex();
  #sensorsAround = new IdIndex();
  /** `undefined` when every shape must be looked at. */
  #layoutPosition: object | undefined;
  readonly #suspects = new Set<number>();

  constructor(private readonly context: Context<Component>) {
    this.#places = new PlaceTracker(context, [body]);
  }

  restore(occupancy: Occupancy): void {
    if (occupancy === this.occupancy) return;
    this.occupancy = occupancy;
    this.#bodiesIn = new IdIndex();
    this.#sensorsAround = new IdIndex();
    for (const [sensor, id] of occupancy) this.#note(sensor, id, true);
    for (const sensor of [...this.#sensors.keys(), ...this.#bodiesIn.keys()]) this.#suspects.add(sensor);
  }

  /** `bodies` are those that may have moved or changed. */
  update(bodies: readonly number[]): void {
    const solids = solidsOf(this.context);
    const changed = this.#followSensors(solids);
    if (this.#sensors.size + this.occupancy.length === 0) return;
    const pairs = new IdIndex();
    for (const sensor of changed) {
      const solid = this.#sensors.get(sensor)?.solid;
      for (const part of solid ? solids.partsWithin(solid.bounds) : []) pairs.add(sensor, part.body);
      for (const id of this.#bodiesIn.get(sensor)) pairs.add(sensor, id);
    }
    for (const id of new Set(bodies)) {
      const near = [...this.#sensorsAround.get(id)];
      for (const part of solids.byBody.get(id) ?? []) this.#tree.collect(part.bounds, near);
      for (const sensor of near) pairs.add(sensor, id);
    }
    let hasChanged = false;
    for (const sensor of ascending(pairs.keys()))
      for (const id of ascending(pairs.get(sensor))) if (this.#test(sensor, id, solids)) hasChanged = true;
    if (!hasChanged) return;
    const occupancy = ascending(this.#bodiesIn.keys()).flatMap((sensor) =>
      ascending(this.#bodiesIn.get(sensor)).map((id) => [sensor, id] as const),
    );
    this.occupancy = occupancy.length ? occupancy : vacant;
  }

  /** Gives the sensors that have come, gone, moved or changed. */
  #followSensors(solids: Solids): number[] {
    const { context } = this;
    const { numbers, stride, offsets, rowOf, members } = context.peek(shape);
    const isSensor = (id: number): boolean => rowOf(id) >= 0 && numbers[rowOf(id) * stride + offsets.sensor] !== 0;
    const reshaped = this.#layoutPosition && solids.layoutChanges.since(this.#layoutPosition);
    this.#layoutPosition = solids.layoutChanges.position();
    const changed = new Set([...this.#suspects, ...this.#places.moved()]);
    this.#suspects.clear();
    for (const id of reshaped ?? [...members().ids, ...this.#sensors.keys()])
      if (this.#sensors.has(id) || isSensor(id)) changed.add(id);
    for (const id of changed) {
      const known = this.#sensors.get(id);
      const view = isSensor(id) && context.view(id, shape);
      if (known) this.#tree.remove(known.leaf);
      if (view) {
        const solid = solids.make(id, view, known?.solid);
        this.#sensors.set(id, { solid, leaf: this.#tree.insert(id, solid.bounds) });
        this.#places.watch(id);
      } else {
        this.#sensors.delete(id);
        this.#places.unwatch(id);
      }
    }
    return [...changed];
  }

  /** Says whether the body has come in or gone out to stay. */
  #test(sensor: number, id: number, solids: Solids): boolean {
    const { context } = this;
    const solid = this.#sensors.get(sensor)?.solid;
    const parts = solid && solid.body !== id ? (solids.byBody.get(id) ?? []) : [];
    const found = parts.reduce((most, part) => Math.max(most, presenceOf(solid as Solid, part)), 0);
    const [wasInside, isInside] = [this.#bodiesIn.get(sensor).has(id), found === presence.inside];
    const announce = (type: 'enter' | 'exit'): void =>
      void context.emit({
        type,
        source: id,
        target: sensor,
        position: context.has(id) ? worldPose(context, id).position : undefined,
      });
    if (!wasInside && found !== presence.outside) announce('enter');
    if (!isInside && (wasInside || found === presence.passed)) announce('exit');
    this.#note(sensor, id, isInside);
    return wasInside !== isInside;
  }

  #note(sensor: number, id: number, isInside: boolean): void {
    this.#bodiesIn[isInside ? 'add' : 'delete'](sensor, id);
    this.#sensorsAround[isInside ? 'add' : 'delete'](id, sensor);
  }
}
