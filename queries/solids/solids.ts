import { body, bodyOf, lineageOf } from '../../components/body.ts';
import { excavation } from '../../components/shape/excavation.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { transform } from '../../components/transform.ts';
import { ChangeTracker, WatchedChanges } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsOverlap } from '../../engine/geometry/bounds.ts';
import { DynamicTree } from '../../engine/geometry/dynamic-tree.ts';
import type { Ray } from '../../engine/geometry/ray.ts';
import type { Visitor } from '../../engine/geometry/ray-probe.ts';
import { IdIndex } from '../../engine/id-index.ts';
import { firstWhere } from '../../engine/search.ts';
import { identity } from '../../engine/storage/identity.ts';
import { Journal } from '../../engine/storage/journal.ts';
import { tableOf } from '../../engine/storage/table-reader.ts';
import { kindOf } from './kinds/index.ts';
import { PosedSolids } from './posed-solids.ts';
import { change, Solid } from './solid.ts';
import { TerrainForm } from './terrain-form.ts';

/** How many fixed solids are kept as objects. The rest are only a leaf of the tree until something asks for them. */
const mostFixedKept = 32_768;

const byId = (a: Solid, b: Solid): number => a.id - b.id;

/** Every shape but the sensors, ready for queries. It is a cache that costs what changes: its answers follow from the state. */
export class Solids {
  /** The planes and the terrains, in rising order of id. */
  landscapes: readonly Solid[] = [];
  terrains: readonly Solid[] = [];
  /** Rises when a solid comes or goes, or changes its form, its craters, its body or its `fit`. */
  layoutRevision = 0;
  /** The id of the solid for each of those changes. A fixed solid that moves changes its `fit`. */
  readonly layoutChanges = new Journal();
  /** What rays meet of the meshes that are animated or articulated. All else here has them in their default pose. */
  readonly posed: PosedSolids;
  readonly #reader: Reader<Component>;
  /** Each solid's leaf; 0 until it is in a tree. */
  readonly #leaves = new Map<number, number>();
  /** The solids of bodies, and the landscapes. */
  readonly #lasting = new Map<number, Solid>();
  #fixed = new Map<number, Solid>();
  readonly #parts = new Map<number, readonly Solid[]>();
  /** The lineage of each solid that has a parent, and for each of their ancestors the solids under it. */
  readonly #lineages = new Map<number, readonly number[]>();
  readonly #descendants = new IdIndex();
  /** Landscapes reach endlessly far down, which would spoil a tree that they shared with the rest. */
  readonly #landscapeTree = new DynamicTree();
  readonly #fixedTree = new DynamicTree();
  readonly #bodyTree = new DynamicTree();
  /** The solids whose leaves are out of date: those of the bodies' tree, and the rest. */
  readonly #unplacedParts = new Set<number>();
  readonly #unplaced = new Set<number>();
  readonly #shapes = new ChangeTracker([shape]);
  readonly #families = new WatchedChanges([identity]);
  readonly #bodies = new WatchedChanges([body]);
  readonly #places = new WatchedChanges([transform]);
  #bodyMembers = -1;

  constructor(reader: Reader<Component>) {
    this.#reader = reader;
    this.posed = new PosedSolids(reader, (id) => this.get(id));
  }

  /** The solids of each body that has any, each list in rising order of id. A list is a new one after any change. */
  get byBody(): ReadonlyMap<number, readonly Solid[]> {
    return this.#parts;
  }

  /** `undefined` for an entity with no shape. A fixed solid may be a new object each time. */
  get(id: number): Solid | undefined {
    const known = this.#lasting.get(id) ?? this.#fixed.get(id);
    if (known || !this.#leaves.has(id)) return known;
    if (this.#fixed.size >= mostFixedKept) this.#fixed = new Map();
    const solid = this.make(id, this.#reader.view(id, shape) as Shape);
    this.#fixed.set(id, solid);
    return solid;
  }

  /** The solids whose bounds meet a box, in rising order of id. */
  within(box: Bounds): Solid[] {
    return this.idsWithin(box).map((id) => this.get(id) as Solid);
  }

  /** Of those, the ones that are parts of bodies. It costs nothing for the fixed solids in the box. */
  partsWithin(box: Bounds): Solid[] {
    const found: number[] = [];
    this.#placeAll();
    for (const tree of [this.#landscapeTree, this.#bodyTree]) tree.collect(box, found);
    return found
      .map((id) => this.get(id) as Solid)
      .filter((solid) => solid.body)
      .sort(byId);
  }

  /** The fixed solids that meet a box where they stand now, in no order. It costs nothing for bodies. */
  fixedWithin(box: Bounds): Solid[] {
    const found: number[] = [];
    this.#place(this.#unplaced);
    for (const tree of [this.#landscapeTree, this.#fixedTree]) tree.collect(box, found);
    return found
      .map((id) => this.get(id) as Solid)
      .filter((solid) => !solid.body && boundsOverlap(solid.presentBounds, 0, box));
  }

  idsWithin(box: Bounds): number[] {
    const found: number[] = [];
    this.#placeAll();
    for (const tree of [this.#landscapeTree, this.#fixedTree, this.#bodyTree]) tree.collect(box, found);
    return found.sort((a, b) => a - b);
  }

  /** Offers the id of each solid whose bounds a ray meets. */
  cast(ray: Ray, visitor: Visitor): void {
    this.#placeAll();
    this.#landscapeTree.cast(ray, visitor);
    this.#fixedTree.cast(ray, visitor);
    this.#bodyTree.cast(ray, visitor);
  }

  refresh(): this {
    const reader = this.#reader;
    const reshaped = this.#shapes.since(reader);
    if (reshaped.size === 0 && this.#leaves.size === 0) return this;
    const moved = this.#places.since(reader);
    const adopted = this.#findAdopted();
    for (const id of reshaped) this.#renew(id);
    for (const id of adopted) if (!reshaped.has(id)) this.#renew(id);
    for (const id of moved) {
      if (this.#leaves.has(id) && !reshaped.has(id)) this.#follow(id);
      for (const under of this.#descendants.get(id)) if (!reshaped.has(under)) this.#follow(under);
    }
    if (this.terrains.length) this.#dig();
    this.posed.invalidate();
    return this;
  }

  /** The solids whose lineage or body is not what it was. */
  #findAdopted(): number[] {
    const reader = this.#reader;
    const { memberRevision } = tableOf(reader, body);
    const changed = this.#families.since(reader);
    const rebodied = memberRevision === this.#bodyMembers ? [] : this.#bodies.since(reader);
    this.#bodyMembers = memberRevision;
    const suspects = new Set<number>();
    for (const ids of [changed, rebodied]) {
      for (const id of ids) {
        if (this.#leaves.has(id)) suspects.add(id);
        for (const under of this.#descendants.get(id)) suspects.add(under);
      }
    }
    return [...suspects].filter(
      (id) =>
        bodyOf(reader, id) !== (this.#lasting.get(id)?.body ?? 0) ||
        lineageOf(reader, id).join() !== (this.#lineages.get(id) ?? [id]).join(),
    );
  }

  /** A solid for any entity's shape, a sensor's too. Only those that are kept here are kept up to date. */
  make(id: number, view: Shape, earlier?: Solid): Solid {
    const reader = this.#reader;
    const kind = kindOf(view);
    const key = kind.key(view);
    const form = earlier?.formKey === key ? earlier.form : kind.form(view);
    const solid = new Solid(id, view, key, form, lineageOf(reader, id), bodyOf(reader, id));
    solid.follow(tableOf(reader, transform));
    return solid;
  }

  /** Takes up a solid that has come, gone, or changed in more than its place. */
  #renew(id: number): void {
    const reader = this.#reader;
    const earlier = this.#lasting.get(id);
    if (this.#leaves.has(id)) this.#remove(id, earlier);
    this.#noteLayout(id);
    const view = reader.view(id, shape);
    if (!view || view.sensor) return;
    const lineage = lineageOf(reader, id);
    for (const member of lineage) {
      for (const tracker of [this.#families, this.#bodies, this.#places]) tracker.watch(reader, member);
      if (member !== id) this.#descendants.add(member, id);
    }
    if (lineage.length > 1) this.#lineages.set(id, lineage);
    this.#leaves.set(id, 0);
    const solid = kindOf(view).isLandscape || bodyOf(reader, id) ? this.make(id, view, earlier) : undefined;
    this.#unplacedOf(solid).add(id);
    if (!solid) return;
    this.#lasting.set(id, solid);
    this.#relist(solid, (list) =>
      list.toSpliced(
        firstWhere(list.length, (index) => list[index].id > id),
        0,
        solid,
      ),
    );
  }

  #remove(id: number, lasting: Solid | undefined): void {
    const leaf = this.#leaves.get(id);
    if (leaf) this.#treeOf(lasting).remove(leaf);
    for (const member of this.#lineages.get(id) ?? [id]) {
      for (const tracker of [this.#families, this.#bodies, this.#places]) tracker.unwatch(member);
      this.#descendants.delete(member, id);
    }
    for (const record of [this.#leaves, this.#lasting, this.#fixed, this.#lineages, this.#unplacedOf(lasting)])
      record.delete(id);
    if (lasting) this.#relist(lasting, (list) => list.filter((other) => other !== lasting));
  }

  #relist(solid: Solid, edit: (list: readonly Solid[]) => readonly Solid[]): void {
    const parts = solid.body ? edit(this.#parts.get(solid.body) ?? []) : [];
    if (parts.length) this.#parts.set(solid.body, parts);
    else this.#parts.delete(solid.body);
    if (!solid.kind.isLandscape) return;
    this.landscapes = edit(this.landscapes);
    this.terrains = this.landscapes.filter(({ form }) => form instanceof TerrainForm);
  }

  #follow(id: number): void {
    const solid = this.#lasting.get(id) ?? this.#fixed.get(id);
    const found = solid ? solid.follow(tableOf(this.#reader, transform)) : change.refitted;
    if (found !== change.none) this.#unplacedOf(solid).add(id);
    if (found === change.refitted) this.#noteLayout(id);
  }

  #noteLayout(id: number): void {
    this.layoutRevision++;
    this.layoutChanges.add(id);
  }

  #treeOf(solid: Solid | undefined): DynamicTree {
    if (solid?.kind.isLandscape) return this.#landscapeTree;
    return solid?.body ? this.#bodyTree : this.#fixedTree;
  }

  #unplacedOf(solid: Solid | undefined): Set<number> {
    return this.#treeOf(solid) === this.#bodyTree ? this.#unplacedParts : this.#unplaced;
  }

  #placeAll(): void {
    if (this.#unplaced.size) this.#place(this.#unplaced);
    if (this.#unplacedParts.size) this.#place(this.#unplacedParts);
  }

  #place(unplaced: Set<number>): void {
    for (const id of unplaced) {
      const leaf = this.#leaves.get(id);
      // One that is new may never be asked for, so it is not kept.
      const solid =
        this.#lasting.get(id) ??
        (leaf ? this.get(id) : this.#fixed.get(id)) ??
        this.make(id, this.#reader.view(id, shape) as Shape);
      if (leaf) this.#treeOf(solid).move(leaf, solid.bounds);
      // One with nothing in it has no box, and would spoil those of the tree.
      else if (solid.form.min[0] <= solid.form.max[0])
        this.#leaves.set(id, this.#treeOf(solid).insert(id, solid.bounds));
    }
    unplaced.clear();
  }

  #dig(): void {
    const dug = this.#reader.viewResource(excavation);
    for (const solid of this.terrains) {
      const form = solid.form as TerrainForm;
      if (form.terrain.dug === dug?.[solid.id]) continue;
      form.dig(dug?.[solid.id]);
      solid.reshape();
      this.#unplaced.add(solid.id);
      this.#noteLayout(solid.id);
    }
  }
}

const createSolids = (reader: Reader<Component>): Solids => new Solids(reader);

/** The solids as they stand now. Ask again after anything has been spawned, set, removed or dug. */
export function solidsOf(reader: Pick<Reader<Component>, 'cached'>): Solids {
  return reader.cached(createSolids).refresh();
}
