import {
  type Area,
  areaUnder,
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
import { everywhere } from '../../engine/geometry/dynamic-tree.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import type { Solids } from '../../queries/solids/solids.ts';
import { TerrainForm } from '../../queries/solids/terrain-form.ts';
import type { FlowGrid } from './grid/grid.ts';
import { isLandscape, type PlacedSolid, placeSolid, SolidRasterizer } from './rasterizer.ts';

/** A solid as it was when the ground was taken from it. */
interface Imprint {
  /** Its form and its pose. */
  readonly key: string;
  readonly area: Area;
  /** The hash of each tile of its craters. */
  readonly dug: readonly string[];
}

/** What the `ground` plane was made from. */
export interface Survey {
  /** Metres from the water's own level. */
  readonly floor: number;
  readonly ceiling: number;
  readonly imprints: Readonly<Record<number, Imprint>>;
}

/** Heights are whole multiples of 2⁻¹⁸ m, so that a level less a bed is exact in single precision, up to 64 m. */
export const snapHeight = (height: number): number => Math.round(height * 262144) / 262144 + 0;

/** Joints between fixed solids that are typed to a few digits are this near, in cells. */
const joint = 0.02;

const isGround = (solid: Solid): boolean => solid.shape.formsBed && (!solid.body || isLandscape(solid));
const cratersOf = ({ form }: Solid) => (form instanceof TerrainForm ? form.terrain.dug : undefined);

/** The cells over one tile of a terrain's craters. */
function areaOfTile(frame: GridFrame, solid: Solid, tile: number): Area {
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

/** Keeps the `ground` plane in step with the terrain and the fixed solids. */
export class GroundPlane {
  #survey: Survey | undefined;
  /** Objects that are replaced whenever a solid changes, as they were at the last look. */
  #seen: unknown[] | undefined;
  readonly #rasterizer: SolidRasterizer;

  constructor(private readonly grid: FlowGrid) {
    this.#rasterizer = new SolidRasterizer(grid.frame, joint);
  }

  get survey(): Survey {
    return this.#survey as Survey;
  }

  restore(survey: Survey): void {
    this.#survey = survey;
    this.#seen = undefined;
  }

  /** Takes the ground again wherever it may have changed, and gives those areas. */
  update(solids: Solids, floor: number, ceiling: number): Area[] {
    const seen: unknown[] = [floor, ceiling];
    const all = solids.within(everywhere);
    for (const solid of all) if (isGround(solid)) seen.push(solid.pose, cratersOf(solid));
    if (seen.length === this.#seen?.length && this.#seen.every((part, index) => part === seen[index])) return [];
    this.#seen = seen;
    const { frame } = this.grid;
    const level = frame.center[1];
    const placed = all
      .flatMap((solid) => (isGround(solid) ? [placeSolid(frame, solid)] : []))
      .filter(({ area, bottom, top }) => !isEmpty(area) && bottom < level + ceiling && top > level + floor);
    const imprints = placed.map(({ solid, area }) => {
      const dug = cratersOf(solid)?.tiles.map((tile) => tile?.hash ?? '') ?? [];
      return [solid.id, { key: `${solid.formKey} ${Object.values(solid.pose)}`, area, dug }];
    });
    const survey = { floor, ceiling, imprints: Object.fromEntries(imprints) };
    const areas = this.#changes(survey, placed);
    this.#survey = survey;
    for (const area of areas) this.#take(area, placed);
    return areas;
  }

  #changes(now: Survey, placed: readonly PlacedSolid[]): Area[] {
    const { frame } = this.grid;
    const before = this.#survey;
    if (before?.floor !== now.floor || before.ceiling !== now.ceiling) return [wholeArea(frame)];
    const gone = Object.entries(before.imprints).filter(([id, { key }]) => now.imprints[Number(id)]?.key !== key);
    const come = placed.flatMap(({ solid, area }) => {
      const [old, { key, dug }] = [before.imprints[solid.id], now.imprints[solid.id]];
      if (old?.key !== key || dug.length < old.dug.length) return [area];
      return dug.flatMap((hash, tile) => (hash === (old.dug[tile] ?? '') ? [] : [areaOfTile(frame, solid, tile)]));
    });
    const areas = [...gone.map(([, { area }]) => area), ...come].filter((area) => !isEmpty(area));
    const cells = areas.reduce((sum, area) => sum + cellCount(area), 0);
    return cells < frame.rows * frame.columns ? areas : [wholeArea(frame)];
  }

  #take(area: Area, placed: readonly PlacedSolid[]): void {
    const rasterizer = this.#rasterizer;
    const { ground, frame } = this.grid;
    const { floor, ceiling } = this.survey;
    const level = frame.center[1];
    ground.fill(area, snapHeight(floor));
    for (const one of placed) {
      const shared = overlap(area, one.area);
      if (isEmpty(shared)) continue;
      // A thin wall is found between two cells, so the cells around the area are measured too.
      const wider = overlap(grown(area, 1), one.area);
      const spans = rasterizer.rasterize(one, wider, level + floor, level + ceiling);
      if (rasterizer.isThin(one)) rasterizer.seal(one, spans, level + floor, level + ceiling);
      eachCell(shared, (row, column) => {
        const top = spans.tops[(row - wider[0]) * (wider[3] - wider[1]) + column - wider[1]];
        const height = Math.min(snapHeight(top - level), wallHeight);
        if (height > ground.get(row, column)) ground.set(row, column, height);
      });
    }
  }
}
