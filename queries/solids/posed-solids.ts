import { body } from '../../components/body.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { DynamicTree } from '../../engine/geometry/dynamic-tree.ts';
import type { Form, Ray } from '../../engine/geometry/ray.ts';
import type { Visitor } from '../../engine/geometry/ray-probe.ts';
import { type Posing, PosingTracker } from '../animation/posing.ts';
import { type Reach, reachOf } from '../animation/reach.ts';
import { PlaceTracker } from '../places/tracker.ts';
import { PosedForm, SharedForms } from './posed-form.ts';
import type { Solid } from './solid.ts';

/** The most forms that are kept with their posed vertices. */
const mostKept = 256;

/** The meshes whose pose is not their default one, for rays. It does no work until a ray is cast. */
export class PosedSolids {
  readonly #tracker = new PosingTracker();
  readonly #places: PlaceTracker;
  readonly #tree = new DynamicTree();
  readonly #members = new Map<number, { leaf: number; shared: SharedForms }>();
  readonly #shared = new WeakMap<Reach, SharedForms>();
  readonly #forms = new Map<number, PosedForm>();
  #isStale = true;

  constructor(
    private readonly reader: Reader<Component>,
    private readonly solidOf: (id: number) => Solid | undefined,
  ) {
    this.#places = new PlaceTracker(reader, [body]);
  }

  invalidate(): void {
    this.#isStale = true;
  }

  /** Offers the id of each whose bounds a ray meets. `has` and `formOf` are valid after it. */
  cast(ray: Ray, visitor: Visitor): void {
    if (this.#isStale) this.#refresh();
    if (this.#members.size > 0) this.#tree.cast(ray, visitor);
  }

  has(id: number): boolean {
    return this.#members.size > 0 && this.#members.has(id);
  }

  formOf(id: number): Form {
    const { time } = this.reader;
    const known = this.#forms.get(id);
    if (known?.time === time) return known;
    if (this.#forms.size >= mostKept) this.#forms.clear();
    const form = new PosedForm(
      this.#members.get(id)?.shared as SharedForms,
      this.#tracker.posings.get(id) as Posing,
      time,
    );
    this.#forms.set(id, form);
    return form;
  }

  #refresh(): void {
    this.#isStale = false;
    const moved = this.#places.moved();
    for (const ids of [this.#tracker.since(this.reader), moved]) for (const id of ids) this.#renew(id);
  }

  #renew(id: number): void {
    const posing = this.#tracker.posings.get(id);
    const solid = posing && this.solidOf(id);
    const leaf = this.#members.get(id)?.leaf;
    this.#forms.delete(id);
    const shared = solid && this.#sharedOf(reachOf(this.reader, posing));
    if (!shared?.moving.length) {
      if (leaf) this.#tree.remove(leaf);
      this.#members.delete(id);
      this.#places.unwatch(id);
      return;
    }
    const bounds = (solid as Solid).boundsOf(shared);
    if (leaf) this.#tree.move(leaf, bounds);
    this.#members.set(id, { leaf: leaf ?? this.#tree.insert(id, bounds), shared });
    this.#places.watch(id);
  }

  #sharedOf(reach: Reach): SharedForms {
    const shared = this.#shared.get(reach) ?? new SharedForms(reach);
    this.#shared.set(reach, shared);
    return shared;
  }
}
