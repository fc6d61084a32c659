import {
  type Area,
  areaUnder,
  boundsOfArea,
  cellCount,
  eachCell,
  type GridFrame,
  grown,
  isEmpty,
  overlap,
  wholeArea,
} from '../../components/flow/frame.ts';
import { wallHeight } from '../../components/flow/planes.ts';
import { pointToWorld } from '../../components/transform.ts';
import { boundsOverlap } from '../../engine/geometry/bounds.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import type { Solids } from '../../queries/solids/solids.ts';
import { TerrainForm } from '../../queries/solids/terrain-form.ts';
import type { FlowGrid } from './grid/grid.ts';
import { placeSolid, SolidRasterizer } from './rasterizer.ts';
import { highestSolid, SolidStacks } from './stacks.ts';

/** A solid as it was when the ground was taken from it. */
interface Imprint {
  /** Its form and its pose. */
  readonly key: string;
  readonly area: Area;
  /** The hash of each tile of its craters. */
  readonly dug: readonly string[];
}

/**
 * What the `ground` plane was made from. It is state, so that a restored grid knows which solids have changed since.
 */
export interface Survey {
  /** The heights between which solids count, in metres from the water's own level. There may be no ceiling. */
  readonly floor: number;
  readonly ceiling: number | null;
  /** By the id of each solid. */
  readonly imprints: Readonly<Record<number, Imprint>>;
}

/** The world y that the water starts at in a cell, or the entity's own if that is higher. */
type StartLevel = (row: number, column: number) => number;

const heightSteps = 1 << 18;

/** Heights are whole multiples of 2⁻¹⁸ m, so that a level less a bed is exact in single precision, up to 64 m. */
export const snapHeight = (height: number): number => Math.round(height * heightSteps) / heightSteps + 0;

/**
 * A cell is filled by a block that misses its middle by this share of a cell, since joints are typed to a few digits.
 */
const joint = 0.02;

/** A solid affects no cell that is farther than this many cells from the box around it. */
const solidReach = 2;

const cratersOf = ({ form }: Solid) => (form instanceof TerrainForm ? form.terrain.dug : undefined);

const isSameList = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

const isSameImprint = (a: Imprint | undefined, b: Imprint | undefined): boolean =>
  a && b ? a.key === b.key && isSameList(a.area, b.area) && isSameList(a.dug, b.dug) : a === b;

/** The cells over one tile of a terrain's craters. */
function areaOfCraterTile(frame: GridFrame, solid: Solid, tile: number): Area {
  const { terrain, max } = solid.form as TerrainForm;
  const { grid, size } = terrain;
  const across = Math.ceil(grid.columns / tileSide);
  const ends = (line: number, vertices: number, side: number): number[] =>
    [line * tileSide - 1, (line + 1) * tileSide].map((vertex) => (vertex / (vertices - 1) - 0.5) * side);
  const corners = ends(tile % across, grid.columns, size[0]).flatMap((x) =>
    ends(Math.floor(tile / across), grid.rows, size[1]).map((z) => pointToWorld(solid.pose, [x, max[1], z])),
  );
  const [xs, zs] = [0, 2].map((axis) => corners.map((corner) => corner[axis]));
  const [pitch, , roll] = solid.pose.rotation;
  if (pitch || roll) return wholeArea(frame);
  return areaUnder(frame, Math.min(...xs), Math.min(...zs), Math.max(...xs), Math.max(...zs));
}

/** Keeps the `ground` plane in step with the terrain and the fixed solids. It looks only at the solids that change. */
export class GroundPlane {
  #survey: Survey | undefined;
  /** How far it has read the solids' journal of changes. */
  #position: object | undefined;
  /** Solids to look at in the next update, whatever the journal says. */
  #suspects = new Set<number>();
  readonly #rasterizer: SolidRasterizer;
  readonly #bounds: readonly number[];

  constructor(private readonly grid: FlowGrid) {
    this.#rasterizer = new SolidRasterizer(grid.frame, joint);
    this.#bounds = boundsOfArea(grid.frame, grown(wholeArea(grid.frame), solidReach));
  }

  get survey(): Survey {
    return this.#survey as Survey;
  }

  restore(survey: Survey): void {
    const before = this.#survey;
    this.#survey = survey;
    if (survey === before) return;
    if (survey.floor !== before?.floor || survey.ceiling !== before.ceiling) this.#position = undefined;
    for (const id of Object.keys({ ...before?.imprints, ...survey.imprints }).map(Number))
      if (survey.imprints[id] !== before?.imprints[id]) this.#suspects.add(id);
  }

  /** Takes the ground again wherever it may have changed, and gives those areas. */
  update(solids: Solids, floor: number, ceiling: number | null, startLevel: StartLevel): Area[] {
    const { frame } = this.grid;
    const before = this.#survey?.floor === floor && this.#survey.ceiling === ceiling ? this.#survey : undefined;
    const known = before?.imprints ?? {};
    const changed = new Map<number, Imprint | undefined>();
    for (const id of this.#idsToCheck(solids, before)) {
      const imprint = this.#imprintOf(solids.get(id), floor, ceiling ?? highestSolid);
      if (!isSameImprint(known[id], imprint)) changed.set(id, imprint);
    }
    // The box of a solid that has just moved holds both of its places, and so shrinks again a tick later.
    this.#suspects = new Set(changed.keys());
    if (before && changed.size === 0) return [];
    const imprints = { ...known };
    for (const [id, imprint] of changed)
      if (imprint) imprints[id] = imprint;
      else delete imprints[id];
    this.#survey = { floor, ceiling, imprints };
    const areas = before ? this.#changedAreas(solids, known, changed) : [wholeArea(frame)];
    for (const area of areas)
      if (ceiling === null) this.#stack(solids, area, startLevel);
      else this.#rasterize(solids, area, ceiling);
    return areas;
  }

  /** The solids that may differ from a survey, in rising order of id. */
  #idsToCheck(solids: Solids, survey: Survey | undefined): number[] {
    const journal = solids.layoutChanges;
    const changed = survey && this.#position && journal.since(this.#position);
    this.#position = journal.position();
    // The journal leaves out the motion of bodies, and a landscape is ground even if it is part of one.
    const ids = changed
      ? [...changed, ...this.#suspects, ...solids.landscapes.filter(({ body }) => body).map(({ id }) => id)]
      : [...solids.idsWithin(this.#bounds), ...Object.keys(survey?.imprints ?? {}).map(Number)];
    return ids.length < 2 ? ids : [...new Set(ids)].sort((a, b) => a - b);
  }

  /** `undefined` for a solid that is no part of this ground. */
  #imprintOf(solid: Solid | undefined, floor: number, ceiling: number): Imprint | undefined {
    if (!solid?.shape.formsBed || (solid.body && !solid.kind.isLandscape)) return undefined;
    if (!boundsOverlap(solid.bounds, 0, this.#bounds)) return undefined;
    const { frame } = this.grid;
    const level = frame.center[1];
    const { area, bottom, top } = placeSolid(frame, solid);
    if (isEmpty(area) || !(bottom < level + ceiling && top > level + floor)) return undefined;
    const dug = cratersOf(solid)?.tiles.map((tile) => tile?.hash ?? '') ?? [];
    return { key: `${solid.formKey} ${Object.values(solid.pose)}`, area, dug };
  }

  #changedAreas(solids: Solids, known: Survey['imprints'], changed: ReadonlyMap<number, Imprint | undefined>): Area[] {
    const { frame } = this.grid;
    const left = [...changed].flatMap(([id, now]) => (known[id] && known[id].key !== now?.key ? [known[id].area] : []));
    const entered = [...changed].flatMap(([id, now]) => {
      if (!now) return [];
      const old = known[id];
      if (old?.key !== now.key || now.dug.length < old.dug.length) return [now.area];
      const solid = solids.get(id) as Solid;
      return now.dug.flatMap((hash, tile) =>
        hash === (old.dug[tile] ?? '') ? [] : [areaOfCraterTile(frame, solid, tile)],
      );
    });
    // With no ceiling, a thin wall beside a solid may stand or hang by that solid's height.
    const reach = this.survey.ceiling === null ? 1 : 0;
    const areas = [...left, ...entered]
      .filter((area) => !isEmpty(area))
      .map((area) => overlap(grown(area, reach), wholeArea(frame)));
    const cells = areas.reduce((sum, area) => sum + cellCount(area), 0);
    return cells < frame.rows * frame.columns ? areas : [wholeArea(frame)];
  }

  #stack(solids: Solids, area: Area, startLevel: StartLevel): void {
    const { ground, frame } = this.grid;
    const { floor, imprints } = this.survey;
    const level = frame.center[1];
    const wider = overlap(grown(area, 1), wholeArea(frame));
    const near = solids.idsWithin(boundsOfArea(frame, grown(wider, solidReach))).filter((id) => imprints[id]);
    const stacks = new SolidStacks(this.#rasterizer, frame, wider, level + floor, startLevel).stack(
      near.map((id) => placeSolid(frame, solids.get(id) as Solid)),
    );
    eachCell(area, (row, column) => {
      const height = stacks.heights[stacks.indexOf(row, column)];
      ground.set(
        row,
        column,
        height > level + floor ? Math.min(snapHeight(height - level), wallHeight) : snapHeight(floor),
      );
    });
  }

  #rasterize(solids: Solids, area: Area, ceiling: number): void {
    const rasterizer = this.#rasterizer;
    const { ground, frame } = this.grid;
    const { floor, imprints } = this.survey;
    const level = frame.center[1];
    ground.fill(area, snapHeight(floor));
    for (const id of solids.idsWithin(boundsOfArea(frame, grown(area, solidReach)))) {
      const shared = imprints[id] && overlap(area, imprints[id].area);
      if (!shared || isEmpty(shared)) continue;
      const placed = placeSolid(frame, solids.get(id) as Solid);
      // A thin wall is found between two cells, so the cells around the area are measured too.
      const wider = overlap(grown(area, 1), placed.area);
      const spans = rasterizer.rasterize(placed, wider, level + floor, level + ceiling);
      if (rasterizer.isThin(placed)) rasterizer.seal(placed, spans, level + floor, level + ceiling);
      eachCell(shared, (row, column) => {
        const top = spans.tops[(row - wider[0]) * (wider[3] - wider[1]) + column - wider[1]];
        const height = Math.min(snapHeight(top - level), wallHeight);
        if (height > ground.get(row, column)) ground.set(row, column, height);
      });
    }
  }
}
