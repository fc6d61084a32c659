import { mat4d } from 'wgpu-matrix';
import type { DistanceField } from '../../engine/geometry/distance-field/field.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { axisLengths, type Body, collectBodies, formKinds } from './bodies.ts';
import composeShader from './compose.wesl';
import { type GlowSample, GlowSampler } from './glow.ts';
import { HeldTexture } from './held.ts';
import { type Box, type Grid, litBox, mostOuterSolids } from './layout.ts';
import { MeshFields } from './mesh-fields.ts';
import { type Patch, patchSide, TerrainPatches } from './terrain-patches.ts';

/** Past these, the ones that loom least are left out. */
const mostSolids = 2048;
const mostPatches = 16;
/** Texels; `solid.wesl` and `trace.wesl` have the same. */
const solidRun = 8;
const voxelRun = 32;
const solidRows = (mostSolids * solidRun) / patchSide;
/** Voxels only sort solids, so there are about this many to each, within the limits after it. */
const voxelsPerSolid = 128;
const voxelRange = [512, 65536] as const;
const mostVoxelsAlong = 64;

/** The members of `ProbeGrid` in `grid.wesl` that describe the field. */
export interface FieldLayout {
  readonly fieldLow: vec3.Vec3;
  readonly voxelSize: number;
  readonly fieldCounts: vec3.Vec3;
  readonly solidCount: number;
  readonly outerCount: number;
  readonly outer: readonly number[];
}

function layoutOf(bodies: readonly Body[], { center, halfExtents }: Box): FieldLayout {
  const size = vec3.scale(halfExtents, 2);
  const voxels = clamp(2 ** Math.ceil(Math.log2(bodies.length * voxelsPerSolid)), ...voxelRange);
  const voxelSize = Math.max(Math.cbrt((size[0] * size[1] * size[2]) / voxels), Math.max(...size) / mostVoxelsAlong);
  const sticksOut = ({ bounds }: Body): boolean =>
    halfExtents.some((half, axis) => Math.abs(bounds.center[axis] - center[axis]) + bounds.halfExtents[axis] > half);
  const outer = [...bodies.keys()].filter((index) => sticksOut(bodies[index])).slice(0, mostOuterSolids);
  const fieldCounts = size.map((length) => Math.min(Math.ceil(length / voxelSize), mostVoxelsAlong)) as vec3.Vec3;
  const fieldLow = vec3.addScaled(center, fieldCounts, -voxelSize / 2);
  return { fieldLow, voxelSize, fieldCounts, solidCount: bodies.length, outerCount: outer.length, outer };
}

/** The texels of one solid, as `solid.wesl` reads them. `density` is that of its light samples. */
function writeSolid(table: Float32Array, index: number, body: Body, data: readonly number[], density = 0): void {
  const parts = [
    [...body.halfExtents, formKinds.indexOf(body.kind) + (body.castsShadow ? 0 : 8)],
    axisLengths(body.matrix),
    [...body.albedo, body.lift],
    [...body.emissive, density],
    data,
  ];
  const first = index * solidRun * 4;
  const inverse = mat4d.inverse(body.matrix, [] as number[]);
  for (let at = 0; at < 12; at++) table[first + at] = inverse[(at % 4) * 4 + (at >> 2)];
  for (let at = 0; at < parts.length * 4; at++) table[first + 12 + at] = parts[at >> 2][at % 4] ?? 0;
}

/** The solids round a probe grid, on the GPU. */
export class WorldField {
  layout = layoutOf([], { center: [0, 0, 0], halfExtents: [1, 1, 1] });
  glowSamples: readonly GlowSample[] = [];
  readonly #compose: Kernel;
  readonly #meshes: MeshFields;
  readonly #terrains = new TerrainPatches();
  readonly #glow = new GlowSampler();
  readonly #table: HeldTexture;
  readonly #voxels: HeldTexture;
  #held: { grid: string; table: Float32Array; sources: readonly unknown[]; patches: string } | undefined;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#compose = pipelines.kernel(composeShader);
    this.#meshes = new MeshFields(frame.device);
    this.#table = new HeldTexture(frame.device, 'solids', 'rgba32float');
    this.#voxels = new HeldTexture(frame.device, 'world field', 'r32uint', '3d');
  }

  get bindings(): Bindings {
    return { solidTable: this.#table.view, meshAtlas: this.#meshes.view, worldField: this.#voxels.view };
  }

  /** Uploads the solids of a shot, and says whether they differ from the last. If so, `compose` must follow. */
  update(shot: Shot, grid: Grid): boolean {
    const all = collectBodies(shot, grid, this.#meshes, this.#terrains);
    for (const cache of [this.#meshes, this.#terrains]) cache.age();
    const chosen = all.slice(0, mostSolids);
    const patches = chosen.flatMap(({ patch }) => patch ?? []).slice(0, mostPatches);
    // In order of size, so that the atlas stays as it is while things move.
    const fields = chosen
      .flatMap(({ field }) => field ?? [])
      .sort((a, b) => b.distances.length - a.distances.length || a.voxelSize - b.voxelSize);
    const corners = this.#meshes.pack(new Set<DistanceField>(fields));
    const dataOf = ({ field, patch }: Body): readonly number[] | undefined => {
      if (field) return corners.get(field);
      if (!patch) return [];
      return patches.includes(patch) ? [solidRows + patches.indexOf(patch) * patchSide, patch.slope] : undefined;
    };
    const bodies = chosen.filter(dataOf);
    Object.assign(this.frame.counts, {
      bouncingSolids: bodies.length,
      bouncingSolidsLeftOut: all.length - bodies.length,
    });

    const table = new Float32Array(Math.ceil((Math.max(bodies.length, 1) * solidRun) / patchSide) * patchSide * 4);
    for (const [index, body] of bodies.entries()) writeSolid(table, index, body, dataOf(body) ?? []);
    const before = this.#held;
    const held = {
      grid: `${grid.spacing} ${grid.counts}`,
      table,
      sources: bodies.map(({ field }) => field),
      patches: patches.map(({ key }) => key).join(),
    };
    this.#held = held;
    if (
      before?.grid === held.grid &&
      before.patches === held.patches &&
      isSame(before.table, table) &&
      isSame(before.sources, held.sources)
    )
      return false;

    const lit = litBox(grid);
    const { samples, densities } = this.#glow.sample(bodies, lit, Math.min(...grid.spacing));
    this.glowSamples = samples;
    this.layout = layoutOf(bodies, lit);
    const sampled = table.slice();
    for (const [index, body] of bodies.entries())
      if (densities.has(body)) writeSolid(sampled, index, body, dataOf(body) ?? [], densities.get(body));
    const isNew = this.#table.fit([patchSide, solidRows + patches.length * patchSide]);
    this.#write(sampled, 0, patchSide);
    if (isNew || before?.patches !== held.patches) this.#writePatches(patches);
    this.#voxels.fit(vec3.multiply(this.layout.fieldCounts, [voxelRun, 1, 1]));
    return true;
  }

  compose(pass: string, bindings: Bindings): void {
    this.frame.dispatch(pass, this.#compose, this.layout.fieldCounts, bindings, { fieldOut: this.#voxels.view });
  }

  dispose(): void {
    for (const part of [this.#meshes, this.#table, this.#voxels]) part.dispose();
  }

  #writePatches(patches: readonly Patch[]): void {
    for (const [index, { corners, halfExtents }] of patches.entries())
      this.#write(corners, solidRows + index * patchSide, 2 * halfExtents[0]);
  }

  #write(texels: Float32Array, row: number, width: number): void {
    const place = { texture: this.#table.texture, origin: [0, row] };
    this.frame.device.queue.writeTexture(place, texels, { bytesPerRow: width * 16 }, [
      width,
      texels.length / 4 / width,
    ]);
  }
}

function isSame(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return a.length === b.length;
}
