import { type Body, body } from '../../components/body.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import type { HashFunction } from '../../engine/hash.ts';
import type { Resource } from '../../engine/resource.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { mirrorLayout } from './link.ts';
import type { Lump } from './mass.ts';
import { ready } from './rapier.ts';
import { type SavedSolver, Solver } from './solver.ts';
import { Workshop } from './workshop.ts';

/** `null` for a world that has no bodies. */
type Saved = SavedSolver | null;

function mirrorsById(saved: Saved): Map<number, Float64Array> {
  const { length } = mirrorLayout;
  if (!saved) return new Map();
  return new Map(
    Array.from(saved.ids, (id, index) => [id, saved.mirrors.subarray(index * length, (index + 1) * length)]),
  );
}

/**
 * Rapier's world. It exists only while there are bodies, and a restored one is unpacked only when a step needs it, so
 * that seeking among keyframes costs nothing here.
 */
export class Physics implements Resource<Saved> {
  readonly #workshop = new Workshop();
  #solver: Solver | undefined;
  /** `undefined` when the solver has moved on from it. */
  #saved: Saved | undefined = null;

  constructor(private readonly context: Context<Component>) {}

  step(): void {
    const saved = this.#saved;
    if (this.context.peek(body).members().ids.length === 0) {
      this.restore(null);
      return;
    }
    this.#solver ??= new Solver(this.context, this.#workshop, saved ?? undefined);
    this.#saved = undefined;
    if (!this.#solver.step()) this.#saved = saved;
  }

  /** The matter of a body, as its entities are now. */
  lumpsOf(id: number, settings: Body): Lump[] {
    const parts = solidsOf(this.context).byBody.get(id) ?? [];
    return this.#workshop.lumps(this.#workshop.pieces(parts, true), settings);
  }

  capture(): Saved {
    this.#saved ??= this.#solver?.save() ?? null;
    return this.#saved;
  }

  restore(saved: Saved): void {
    if (saved === this.#saved) return;
    this.#solver?.free();
    this.#solver = undefined;
    this.#saved = saved;
  }

  /** Of poses and velocities, since equal worlds need not have equal bytes. */
  hash(digest: HashFunction): string {
    const state = this.#saved ?? this.#solver?.mirrors();
    return state ? digest(state.ids, state.mirrors) : '';
  }

  diff(a: Saved, b: Saved): string[] {
    const [first, second] = [mirrorsById(a), mirrorsById(b)];
    const fields = Object.entries(mirrorLayout).sort(([, one], [, other]) => one - other);
    return [...new Set([...first.keys(), ...second.keys()])].flatMap((id) => {
      const mirrors = [first.get(id), second.get(id)];
      if (mirrors.includes(undefined)) return [`body ${id} has been stepped in only one`];
      return fields.slice(0, -1).flatMap(([name, from], index) => {
        const [one, other] = mirrors.map((mirror) => mirror?.subarray(from, fields[index + 1][1]).join(', '));
        return one === other ? [] : [`body ${id}, ${name}: ${one} and ${other}`];
      });
    });
  }

  /** Nothing: the entities hold every pose, velocity and sleep, and the next step finds the contacts again. */
  exportNeutral(): null {
    return null;
  }

  importNeutral(): void {
    this.restore(null);
  }

  dispose(): void {
    this.restore(null);
  }
}

export async function createPhysics(context: Context<Component>): Promise<Physics> {
  await ready;
  return new Physics(context);
}
