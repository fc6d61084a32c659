import { type Body, body } from '../../components/body.ts';
import { joint } from '../../components/joint.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import type { HashFunction } from '../../engine/hash.ts';
import type { Resource } from '../../engine/resource.ts';
import { hasWeight } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import type { Blow } from './blow.ts';
import { walkCharacters } from './characters.ts';
import type { Lump } from './mass.ts';
import { LumpCache } from './rapier/lumps.ts';
import { ready } from './rapier/rapier.ts';
import { type Occupancy, Sensors, vacant } from './sensors.ts';
import { slots } from './solver/mirror.ts';
import type { SavedRegion } from './solver/region.ts';
import { Solver } from './solver/solver.ts';
import { driveVehicles } from './vehicles.ts';

interface SavedPhysics {
  readonly regions: readonly SavedRegion[];
  readonly occupancy: Occupancy;
}

/** `null` for a world that has no bodies. */
type Saved = SavedPhysics | null;

function mirrorsById(saved: Saved): Map<number, Float64Array> {
  const found = new Map<number, Float64Array>();
  for (const { mirrors } of saved?.regions ?? [])
    for (let at = 0; at < mirrors.length; at += slots.length)
      found.set(mirrors[at + slots.id], mirrors.subarray(at, at + slots.length));
  return found;
}

/**
 * The state of the bodies that is not in their entities. A restored state is unpacked only when a step needs it, so
 * that seeking among keyframes costs nothing here.
 */
export class Physics implements Resource<Saved> {
  readonly lumps = new LumpCache();
  #live: { readonly solver: Solver; readonly sensors: Sensors; readonly gravity: string } | undefined;
  /** The last capture, or what was restored. */
  #saved: Saved = null;
  /** Whether the solver has moved on from `#saved`, and not yet to take it up. */
  #hasStepped = false;
  readonly #hashes = new WeakMap<SavedRegion, string>();

  constructor(private readonly context: Context<Component>) {}

  step(): void {
    const { context } = this;
    const isEmpty = context.peek(body).count + context.peek(joint).count === 0;
    if (isEmpty && !this.#hasStepped && !this.#saved) return;
    const { solver, sensors } = this.#wake();
    walkCharacters(context);
    driveVehicles(context);
    sensors.update(solver.step());
    if (isEmpty) this.dispose();
  }

  /** The blows of this tick's step. */
  get blows(): readonly Blow[] {
    return (this.#hasStepped && this.#live?.solver.blows) || [];
  }

  /** The matter of a body, as its entities are now. */
  lumpsOf(id: number, settings: Body): Lump[] {
    return this.lumps.weigh(solidsOf(this.context).byBody.get(id)?.filter(hasWeight) ?? [], settings);
  }

  capture(): Saved {
    if (!this.#hasStepped || !this.#live) return this.#saved;
    const regions = this.#live.solver.regions.map((region) => region.save());
    const { occupancy } = this.#live.sensors;
    const before = this.#saved;
    const isSame =
      before?.regions.length === regions.length && regions.every((region, index) => region === before.regions[index]);
    if (!isSame || before.occupancy !== occupancy)
      this.#saved = regions.length + occupancy.length ? { regions, occupancy } : null;
    return this.#saved;
  }

  restore(saved: Saved): void {
    this.#saved = saved;
    this.#hasStepped = false;
  }

  hash(digest: HashFunction): string {
    const live = this.#hasStepped ? this.#live : undefined;
    const ofSaved = (region: SavedRegion): string => {
      const hash = this.#hashes.get(region) ?? digest(region.mirrors);
      this.#hashes.set(region, hash);
      return hash;
    };
    const regions =
      live?.solver.regions.map((region) => region.hash(digest)) ?? this.#saved?.regions.map(ofSaved) ?? [];
    return regions.join('') + (live?.sensors.occupancy ?? this.#saved?.occupancy ?? vacant).join();
  }

  diff(a: Saved, b: Saved): string[] {
    const [first, second] = [mirrorsById(a), mirrorsById(b)];
    const fields = Object.entries(slots).sort(([, one], [, other]) => one - other);
    const [inA, inB] = [a, b].map((saved) => (saved?.occupancy ?? vacant).join('; '));
    const bodies = [...new Set([...first.keys(), ...second.keys()])].flatMap((id) => {
      const mirrors = [first.get(id), second.get(id)];
      if (mirrors.includes(undefined)) return [`body ${id} has been stepped in only one`];
      return fields.slice(0, -1).flatMap(([name, from], index) => {
        const [one, other] = mirrors.map((mirror) => mirror?.subarray(from, fields[index + 1][1]).join(', '));
        return one === other ? [] : [`body ${id}, ${name}: ${one} and ${other}`];
      });
    });
    return inA === inB ? bodies : [...bodies, `sensors and the bodies in them: ${inA} and ${inB}`];
  }

  /** The entities hold every pose, velocity and sleep, and the next step finds the contacts again. */
  exportNeutral(saved: Saved): Occupancy | null {
    return saved?.occupancy.length ? saved.occupancy : null;
  }

  importNeutral(occupancy: unknown): void {
    this.restore(occupancy ? { regions: [], occupancy: occupancy as Occupancy } : null);
  }

  dispose(): void {
    this.#live?.solver.free();
    this.#live = undefined;
    this.restore(null);
  }

  #wake(): { readonly solver: Solver; readonly sensors: Sensors } {
    const { context } = this;
    if (this.#live && this.#hasStepped) return this.#live;
    const gravity = context.gravity.join();
    if (this.#live?.gravity !== gravity) {
      this.#live?.solver.free();
      this.#live = { solver: new Solver(context, this.lumps), sensors: new Sensors(context), gravity };
    }
    this.#live.solver.restore(this.#saved?.regions ?? []);
    this.#live.sensors.restore(this.#saved?.occupancy ?? vacant);
    this.#hasStepped = true;
    return this.#live;
  }
}

export async function createPhysics(context: Context<Component>): Promise<Physics> {
  await ready;
  return new Physics(context);
}
