import { body } from '../../components/body.ts';
import { type Pose, transform, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Reader } from '../../engine/context.ts';
import { parentIn } from '../../engine/storage/identity.ts';
import { tableOf } from '../../engine/storage/table-reader.ts';
import { type Solids, solidsOf } from '../../queries/solids/solids.ts';
import { bodyOffsets } from './motion.ts';
import { type Vessel, VesselBuilder } from './vessel.ts';

/** One body during `Vessels.forEach`. The object is reused for the next. */
export class VesselCursor {
  id = 0;
  /** `undefined` for a body that has no solids of its own. */
  vessel: Vessel | undefined = undefined;
  /** Its row of the `body` component starts at `numbers[at]`. */
  numbers: Float64Array = new Float64Array(0);
  at = 0;
  /** Its position and rotation in the world start at `pose[poseAt]`. */
  pose: Float64Array = this.numbers;
  poseAt = 0;
}

/** The numbers in a body's row that its vessel follows from. */
const settingCells = [
  bodyOffsets.dryInside,
  bodyOffsets.density,
  bodyOffsets.mass,
  ...[0, 1, 2].map((axis) => bodyOffsets.centerOfMass + axis),
];

/** A body's vessel, and what that was built from. */
class Known {
  vessel: Vessel | undefined = undefined;
  fits: readonly Pose[] = [];
  /** The values of its `settingCells`. NaN differs from any. */
  readonly settings = settingCells.map(() => Number.NaN);
  hasTransform = false;
  /** The revision of the solids and the transforms at which `fits` and `hasTransform` were last checked. */
  revision = -1;
}

/** Keeps the vessel of each body. It is a cache, and holds no state of the world. */
class Vessels {
  readonly #cursor = new VesselCursor();
  readonly #builder: VesselBuilder;
  /** The ids of the bodies, and an entry for each. */
  #ids: Uint32Array = new Uint32Array(0);
  #known: Known[] = [];

  constructor(private readonly context: Context<Component>) {
    this.#builder = new VesselBuilder(context);
  }

  /** Visits every body, in rising order of id. */
  forEach(visit: (cursor: Readonly<VesselCursor>) => void): void {
    const { context } = this;
    const cursor = this.#cursor;
    const { members, numbers, stride } = context.peek(body);
    const { ids, rows } = members();
    if (ids !== this.#ids) this.#takeMembers(ids);
    if (ids.length === 0) return;
    const solids = solidsOf(context);
    const revision = solids.layoutRevision + tableOf(context, transform).memberRevision;
    const identities = context.peek('identity');
    const { numbers: places, stride: placeStride } = context.peek(transform);
    cursor.numbers = numbers;
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index];
      const at = rows[index] * stride;
      const known = this.#known[index];
      let isCurrent = true;
      for (let cell = 0; cell < settingCells.length; cell++)
        isCurrent &&= known.settings[cell] === numbers[at + settingCells[cell]];
      if (!isCurrent || known.revision !== revision) {
        known.revision = revision;
        for (let cell = 0; cell < settingCells.length; cell++) known.settings[cell] = numbers[at + settingCells[cell]];
        this.#refresh(id, known, solids, isCurrent);
      }
      cursor.id = id;
      cursor.at = at;
      cursor.vessel = known.vessel;
      cursor.pose = places;
      cursor.poseAt = rows[index] * placeStride;
      if (known.vessel && (parentIn(identities, rows[index]) || !known.hasTransform)) {
        const { position, rotation } = worldPose(context, id);
        cursor.pose = Float64Array.of(...position, ...rotation);
        cursor.poseAt = 0;
      }
      visit(cursor);
    }
  }

  #takeMembers(ids: Uint32Array): void {
    const before = this.#ids;
    const known = this.#known;
    let at = 0;
    this.#ids = ids;
    this.#known = Array.from(ids, (id) => {
      while (at < before.length && before[at] < id) at++;
      return at < before.length && before[at] === id ? known[at] : new Known();
    });
  }

  /** Builds a vessel again, unless its body's settings are the same (`mayKeep`) and so are its solids. */
  #refresh(id: number, known: Known, solids: Solids, mayKeep: boolean): void {
    const parts = solids.byBody.get(id) ?? [];
    known.hasTransform = this.context.has(id, transform);
    if (mayKeep && known.fits.length === parts.length && known.fits.every((fit, index) => fit === parts[index].fit))
      return;
    known.vessel = parts.length ? this.#builder.build(id, parts) : undefined;
    known.fits = parts.map(({ fit }) => fit);
  }
}

const createVessels = (reader: Reader<Component>): Vessels => new Vessels(reader as Context<Component>);

export const vesselsOf = (context: Context<Component>): Pick<Vessels, 'forEach'> => context.cached(createVessels);
