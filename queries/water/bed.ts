import { choiceIndex } from '../../components/choice.ts';
import { excavation } from '../../components/shape/excavation.ts';
import { shape } from '../../components/shape/shape.ts';
import { Incline, type Terrain, terrainOf, terrainTriangle } from '../../components/shape/terrain.ts';
import { type Pose, pointToLocal, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { Vec3 } from '../../engine/math/vec3.ts';
import { PlacedCache } from './placed-cache.ts';
import { RareChanges } from './rare-changes.ts';

/** A plane or a terrain that water lies on. */
export interface Bed {
  readonly id: number;
  readonly pose: Pose;
  /** `undefined` for a plane. */
  readonly terrain: Terrain | undefined;
  /** The world's X, Y and Z in its own frame, with its scale. */
  readonly axes: readonly [Vec3, Vec3, Vec3];
}

/** A plane whose unit normal has less Y than this is a wall or a ceiling. */
const leastUpright = 0.05;

const [plane, terrain] = ['plane', 'terrain'].map((kind) => choiceIndex(shape.fields.kind, kind));

function bedOf(reader: Reader<Component>, id: number): Bed | undefined {
  if (!reader.view(id, shape)?.formsBed) return undefined;
  const pose = worldPose(reader, id);
  const turned = (...axis: Vec3): Vec3 => pointToLocal({ ...pose, position: [0, 0, 0] }, axis);
  const axes = [turned(1, 0, 0), turned(0, 1, 0), turned(0, 0, 1)] as const;
  const facesUp = axes[1][1] * Math.abs(pose.scale[1]) > leastUpright;
  return facesUp ? { id, pose, axes, terrain: terrainOf(reader, id) } : undefined;
}

class Beds {
  readonly #cache: PlacedCache<Bed>;
  /** The cache's last list, and the same with the craters as they were at the last call. */
  #placed: readonly Bed[] = [];
  #beds: readonly Bed[] = [];

  constructor(private readonly reader: Reader<Component>) {
    const changes = new RareChanges(reader, shape, 'kind', (kind) => kind === plane || kind === terrain);
    this.#cache = new PlacedCache(reader, changes, (id) => (changes.includes(id) ? bedOf(reader, id) : undefined));
  }

  current(): readonly Bed[] {
    const placed = this.#cache.list();
    if (placed !== this.#placed) this.#beds = this.#placed = placed;
    if (!placed.some((bed) => bed.terrain)) return this.#beds;
    const dug = this.reader.viewResource(excavation);
    if (this.#beds.some((bed) => bed.terrain && bed.terrain.dug !== dug?.[bed.id]))
      this.#beds = placed.map((bed) => ({ ...bed, terrain: bed.terrain && { ...bed.terrain, dug: dug?.[bed.id] } }));
    return this.#beds;
  }
}

const createBeds = (reader: Reader<Component>): Beds => new Beds(reader);

/**
 * Every plane and terrain that has `formsBed` and faces up, in rising order of id. The list is the same object until
 * one of them changes.
 */
export function bedsOf(reader: Reader<Component>): readonly Bed[] {
  return reader.cached(createBeds).current();
}

/**
 * Finds the highest bed at a place in the world, or −Infinity if there is none. A terrain is read along its own Y from
 * that place at the water's `level`, which is straight down unless it is tilted.
 */
export class BedSampler extends Incline {
  readonly #local = new Incline();

  constructor(
    private readonly beds: readonly Bed[],
    private readonly level: number,
  ) {
    super();
  }

  /** Fills in the height and the slope at `x` and `z`. */
  sample(): void {
    const { beds } = this;
    const local = this.#local;
    this.height = -Infinity;
    this.slopeX = this.slopeZ = 0;
    for (let index = 0; index < beds.length; index++) {
      const { pose, axes, terrain } = beds[index];
      const east = axes[0];
      const up = axes[1];
      const south = axes[2];
      const dx = this.x - pose.position[0];
      const dy = this.level - pose.position[1];
      const dz = this.z - pose.position[2];
      local.x = east[0] * dx + up[0] * dy + south[0] * dz;
      local.z = east[2] * dx + up[2] * dy + south[2] * dz;
      local.height = local.slopeX = local.slopeZ = 0;
      if (terrain && !terrainTriangle(terrain, local)) continue;
      const height = pose.position[1] + (local.height - east[1] * dx - south[1] * dz) / up[1];
      if (height <= this.height) continue;
      this.height = height;
      this.slopeX = (local.slopeX * east[0] + local.slopeZ * east[2] - east[1]) / up[1];
      this.slopeZ = (local.slopeX * south[0] + local.slopeZ * south[2] - south[1]) / up[1];
    }
  }
}
