import { body, bodyOf, lineageOf } from '../../components/body.ts';
import { excavation } from '../../components/shape/excavation.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { transform } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Peek, Reader } from '../../engine/context.ts';
import { BoxTree } from '../../engine/geometry/box-tree.ts';
import type { Form } from '../../engine/geometry/ray.ts';
import { formKey, makeForm } from './form.ts';
import { change, Solid } from './solid.ts';
import { TerrainForm } from './terrain-form.ts';

/** A solid, and the row of the shape table that it was made from. */
interface Entry {
  readonly solid: Solid;
  readonly numbers: Float64Array;
  readonly hashes: readonly (string | undefined)[];
}

function hashesOf({ boxes, boxStride }: Peek<typeof shape>, row: number): (string | undefined)[] {
  return boxes.slice(row * boxStride, (row + 1) * boxStride).map((box) => box?.hash);
}

function isCurrent({ numbers, hashes }: Entry, shapes: Peek<typeof shape>, row: number): boolean {
  for (let cell = 0; cell < numbers.length; cell++)
    if (numbers[cell] !== shapes.numbers[row * shapes.stride + cell]) return false;
  return hashes.every((hash, cell) => hash === shapes.boxes[row * shapes.boxStride + cell]?.hash);
}

/** Every shape of a world, ready for casts. It is a cache: all that it answers follows from the present state. */
export class Solids {
  /** In rising order of id. */
  all: readonly Solid[] = [];
  terrains: readonly Solid[] = [];
  /** Rises when a solid comes or goes, or changes its form, its body or its `fit`. */
  layoutRevision = 0;
  #entries = new Map<number, Entry>();
  #byBody: Map<number, Solid[]> | undefined;
  #tree: BoxTree | undefined;
  #moved = false;
  #shapeRevision = -1;
  #identityRevision = -1;
  #transformRevision = -1;
  #bodyIds: Uint32Array | undefined;

  constructor(private readonly reader: Reader<Component>) {}

  /** The solids of each body, and under 0 the fixed ones. */
  get byBody(): ReadonlyMap<number, readonly Solid[]> {
    if (this.#byBody) return this.#byBody;
    const groups = new Map<number, Solid[]>();
    for (const solid of this.all) if (!groups.get(solid.body)?.push(solid)) groups.set(solid.body, [solid]);
    this.#byBody = groups;
    return groups;
  }

  /** A tree whose items are indices into `all`. Asking for it readies every solid for casts. */
  get tree(): BoxTree {
    if (this.#tree && !this.#moved) return this.#tree;
    const { all } = this;
    const isNew = !this.#tree;
    const tree = this.#tree ?? new BoxTree(new Float64Array(all.length * 6));
    for (let index = 0; index < all.length; index++)
      if (isNew || all[index].stale) all[index].place(tree.boxes, index * 6);
    tree.refit();
    this.#tree = tree;
    this.#moved = false;
    return tree;
  }

  refresh(): this {
    const { reader } = this;
    const shapes = reader.peek(shape);
    const reshaped = shapes.revision !== this.#shapeRevision;
    if (reshaped) this.#gather(shapes);
    if (this.all.length === 0) return this;
    const adopted = this.#adopt(reshaped);
    const transforms = reader.peek(transform);
    if (adopted || transforms.revision !== this.#transformRevision) {
      this.#transformRevision = transforms.revision;
      for (const solid of this.all) {
        const found = solid.follow(transforms);
        if (found !== change.none) this.#moved = true;
        if (found === change.refitted) this.layoutRevision++;
      }
    }
    if (this.terrains.length) this.#dig();
    return this;
  }

  #gather(shapes: Peek<typeof shape>): void {
    const { ids, rows } = shapes.members();
    const before = this.#entries;
    const meshes = new Map<string, Form>();
    for (const solid of this.all) if (solid.shape.kind === 'mesh') meshes.set(solid.formKey, solid.form);
    this.#entries = new Map();
    this.all = Array.from(ids, (id, index) => {
      const row = rows[index];
      let entry = before.get(id);
      if (!entry || !isCurrent(entry, shapes, row)) {
        const view = this.reader.view(id, shape) as Shape;
        const key = formKey(view);
        const form = entry?.solid.formKey === key ? entry.solid.form : (meshes.get(key) ?? makeForm(view));
        if (view.kind === 'mesh') meshes.set(key, form);
        const numbers = shapes.numbers.slice(row * shapes.stride, (row + 1) * shapes.stride);
        entry = { solid: new Solid(id, view, key, form), numbers, hashes: hashesOf(shapes, row) };
      }
      this.#entries.set(id, entry);
      return entry.solid;
    });
    this.terrains = this.all.filter(({ form }) => form instanceof TerrainForm);
    this.#shapeRevision = shapes.revision;
    this.#tree = this.#byBody = undefined;
    this.layoutRevision++;
  }

  /** Follows changes of parent and of body, and says whether there were any. */
  #adopt(reshaped: boolean): boolean {
    const { reader } = this;
    const { revision } = reader.peek('identity');
    const bodyIds = reader.peek(body).members().ids;
    const rebodied = bodyIds !== this.#bodyIds;
    if (!reshaped && !rebodied && revision === this.#identityRevision) return false;
    this.#identityRevision = revision;
    this.#bodyIds = bodyIds;
    let adopted = false;
    for (const solid of this.all) {
      const { id, lineage } = solid;
      let same = lineage.length > 0;
      for (let depth = 0; same && depth < lineage.length; depth++)
        same = reader.parentOf(lineage[depth]) === lineage.at(depth + 1);
      if (same && !(rebodied && bodyOf(reader, id) !== solid.body)) continue;
      solid.adopt(lineageOf(reader, id), bodyOf(reader, id));
      adopted = true;
    }
    if (adopted) {
      this.#byBody = undefined;
      this.layoutRevision++;
    }
    return adopted;
  }

  #dig(): void {
    const dug = this.reader.viewResource(excavation);
    for (const solid of this.terrains) {
      const form = solid.form as TerrainForm;
      if (form.terrain.dug === dug?.[solid.id]) continue;
      form.dig(dug?.[solid.id]);
      solid.refit();
      solid.stale = this.#moved = true;
      this.layoutRevision++;
    }
  }
}

const createSolids = (reader: Reader<Component>): Solids => new Solids(reader);

/** The solids as they stand now. Ask again after anything has been spawned, set, removed or dug. */
export function solidsOf(reader: Pick<Reader<Component>, 'cached'>): Solids {
  return reader.cached(createSolids).refresh();
}
