import { mat4d } from 'wgpu-matrix';
import type { DistanceField } from '../../engine/geometry/distance-field/field.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { PersistentTexture } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { GlowSample } from './batch.wesl';
import composeShader from './compose.wesl';
import { GlowSampler } from './glow.ts';
import { mostOuterSolids, type ProbeGrid } from './grid.wesl';
import { type GridBox, type GridPlacement, litBox } from './layout.ts';
import { MeshFields } from './mesh-fields.ts';
import solidModule, {
  albedoPart,
  dataPart,
  glowPart,
  scalePart,
  shadowless,
  sizePart,
  constants as solidConstants,
  tableWidth,
  texelsPerSolid,
} from './solid.wesl';
import { TracedSolidList } from './solid-list.ts';
import traceModule, { voxelRun } from './trace.wesl';
import { axisLengths, type TracedSolid } from './traced-solids.ts';

/** The most solids, and the most patches of terrain. Past these, the least prominent are left out. */
const mostSolids = 2048;
const mostPatches = 16;
/** The rows of the table that hold solids. Patches of terrain come after them. */
const solidRows = (mostSolids * texelsPerSolid) / tableWidth;
/** Voxels only sort solids, so the field has about this many for each solid, within the limits that follow. */
const voxelsPerSolid = 128;
const voxelRange = [512, 65536] as const;
const mostVoxelsAlong = 64;

/** The members of `ProbeGrid` that describe the field. */
export type FieldLayout = Pick<ProbeGrid, 'fieldLow' | 'voxelSize' | 'solidCount' | 'outerCount' | 'outer'> & {
  readonly fieldCounts: vec3.Vec3;
};

export const emptyField: FieldLayout = {
  fieldLow: [],
  voxelSize: 0,
  fieldCounts: [0, 0, 0],
  solidCount: 0,
  outerCount: 0,
  outer: [],
};

const composeField = computePipeline(composeShader);
export const fieldPipelines = [composeField];

function structLayoutOf(bodies: readonly TracedSolid[], { center, halfExtents }: GridBox): FieldLayout {
  const size = vec3.scale(halfExtents, 2);
  const voxels = clamp(2 ** Math.ceil(Math.log2(bodies.length * voxelsPerSolid)), ...voxelRange);
  const voxelSize = Math.max(Math.cbrt((size[0] * size[1] * size[2]) / voxels), Math.max(...size) / mostVoxelsAlong);
  const sticksOut = ({ bounds }: TracedSolid): boolean =>
    halfExtents.some((half, axis) => Math.abs(bounds.center[axis] - center[axis]) + bounds.halfExtents[axis] > half);
  const outer = [...bodies.keys()].filter((index) => sticksOut(bodies[index])).slice(0, mostOuterSolids);
  const fieldCounts = size.map((length) => Math.min(Math.ceil(length / voxelSize), mostVoxelsAlong)) as vec3.Vec3;
  const fieldLow = vec3.addScaled(center, fieldCounts, -voxelSize / 2);
  return { fieldLow, voxelSize, fieldCounts, solidCount: bodies.length, outerCount: outer.length, outer };
}

/** Writes the texels of one solid, as solid.wesl reads them. `density` is that of its light samples. */
function writeSolid(table: Float32Array, index: number, body: TracedSolid, data: readonly number[], density = 0): void {
  const first = index * texelsPerSolid * 4;
  const inverse = mat4d.inverse(body.matrix, [] as number[]);
  for (let at = 0; at < 12; at++) table[first + at] = inverse[(at % 4) * 4 + (at >> 2)];
  const write = (part: number, values: readonly number[]): void => table.set(values, first + 4 * part);
  write(sizePart, [...body.halfExtents, solidConstants[`${body.form}Form`] + (body.castsShadow ? 0 : shadowless)]);
  write(scalePart, axisLengths(body.matrix));
  write(albedoPart, [...body.albedo, body.lift]);
  write(glowPart, [...body.emissive, density]);
  write(dataPart, data);
}

/** The solids round a probe grid, on the GPU. */
export class WorldField {
  layout = emptyField;
  glowSamples: readonly GlowSample[] = [];
  /** For the frame's diagnostics. */
  counts = { bouncingSolids: 0, bouncingSolidsLeftOut: 0 };
  readonly #meshes: MeshFields;
  readonly #glow = new GlowSampler();
  readonly #table: PersistentTexture;
  readonly #voxels: PersistentTexture;
  #solids: { readonly grid: string; readonly list: TracedSolidList } | undefined;
  /** What the textures were last filled from. */
  #held: { grid: string; table: Float32Array; sources: readonly unknown[]; patches: string } | undefined;

  constructor(private readonly device: GPUDevice) {
    this.#meshes = new MeshFields(device);
    this.#table = new PersistentTexture(device, 'solids', 'rgba32float');
    this.#voxels = new PersistentTexture(device, 'world field', 'r32uint', '3d');
  }

  /** Provides the solids of a frame, and says whether they differ from the last. If so, `compose` must follow. */
  update(frame: Frame, grid: GridPlacement): boolean {
    const key = JSON.stringify(grid);
    const isNew = this.#solids?.grid !== key;
    if (isNew || !this.#solids) this.#solids = { grid: key, list: new TracedSolidList(grid, this.#meshes) };
    const { list } = this.#solids;
    const hasChanged = (list.update(frame.reader) || isNew) && this.#upload(list.sorted, grid);
    this.#meshes.endFrame();
    frame.provide(solidModule, { solidTable: this.#table.view, meshAtlas: this.#meshes.view });
    frame.provide(traceModule, { worldField: this.#voxels.view });
    return hasChanged;
  }

  compose(frame: Frame): void {
    frame.dispatch(composeField, this.layout.fieldCounts, { fieldOut: this.#voxels.view });
  }

  dispose(): void {
    for (const part of [this.#meshes, this.#table, this.#voxels]) part.dispose();
  }

  /** Returns false, and sends nothing, if the solids that matter are as they were. */
  #upload(all: readonly TracedSolid[], grid: GridPlacement): boolean {
    const chosen = all.slice(0, mostSolids);
    const patches = chosen.flatMap(({ patch }) => patch ?? []).slice(0, mostPatches);
    // Fields are packed in order of size, so that the atlas stays as it is while things move.
    const fields = chosen
      .flatMap(({ field }) => field ?? [])
      .sort((a, b) => b.distances.length - a.distances.length || a.voxelSize - b.voxelSize);
    const corners = this.#meshes.pack(new Set<DistanceField>(fields));
    const dataOf = ({ field, patch }: TracedSolid): readonly number[] | undefined => {
      if (field) return corners.get(field);
      if (!patch) return [];
      return patches.includes(patch) ? [solidRows + patches.indexOf(patch) * tableWidth, patch.slope] : undefined;
    };
    const bodies = chosen.filter(dataOf);
    this.counts = { bouncingSolids: bodies.length, bouncingSolidsLeftOut: all.length - bodies.length };

    const table = new Float32Array(
      Math.ceil((Math.max(bodies.length, 1) * texelsPerSolid) / tableWidth) * tableWidth * 4,
    );
    for (const [index, body] of bodies.entries()) writeSolid(table, index, body, dataOf(body) ?? []);
    const before = this.#held;
    const held = {
      grid: `${grid.spacing} ${grid.counts}`,
      table,
      sources: bodies.map(({ field }) => field),
      patches: patches.map(({ key }) => key).join(),
    };
    this.#held = held;
    const hasSamePatches = before?.patches === held.patches;
    if (
      hasSamePatches &&
      before.grid === held.grid &&
      isSame(before.table, table) &&
      isSame(before.sources, held.sources)
    )
      return false;

    const lit = litBox(grid);
    const { samples, densities } = this.#glow.sample(bodies, lit, Math.min(...grid.spacing));
    this.glowSamples = samples;
    this.layout = structLayoutOf(bodies, lit);
    const sampled = table.slice();
    for (const [index, body] of bodies.entries())
      if (densities.has(body)) writeSolid(sampled, index, body, dataOf(body) ?? [], densities.get(body));
    const isEmpty = this.#table.resize([tableWidth, solidRows + patches.length * tableWidth]);
    this.#write(sampled, 0, tableWidth);
    for (const [index, patch] of isEmpty || !hasSamePatches ? patches.entries() : [])
      this.#write(patch.corners, solidRows + index * tableWidth, 2 * patch.halfExtents[0]);
    this.#voxels.resize(vec3.multiply(this.layout.fieldCounts, [voxelRun, 1, 1]));
    return true;
  }

  #write(texels: Float32Array, row: number, width: number): void {
    const place = { texture: this.#table.texture, origin: [0, row] };
    this.device.queue.writeTexture(place, texels, { bytesPerRow: width * 16 }, [width, texels.length / 4 / width]);
  }
}

function isSame(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return a.length === b.length;
}
