import { choiceIndex } from '../../components/choice.ts';
import { shape } from '../../components/shape/shape.ts';
import { Incline, type Terrain, terrainOf, terrainTriangle } from '../../components/shape/terrain.ts';
import { type Pose, pointToLocal, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { Vec3 } from '../../engine/math/vec3.ts';

/** A plane or a terrain that water lies on. */
export interface Bed {
  readonly id: number;
  readonly pose: Pose;
  /** `undefined` for a plane. */
  readonly terrain: Terrain | undefined;
  /** The world's X, Y and Z in its own frame, with its scale. */
  readonly axes: readonly [Vec3, Vec3, Vec3];
}

/** The Y of a plane's unit normal, below which it is a wall or a ceiling. */
const leastUpright = 0.05;

const [plane, terrain] = ['plane', 'terrain'].map((kind) => choiceIndex(shape.fields.kind, kind));

/** Every plane and terrain that has `formsBed` and faces up, in rising order of id. */
export function bedsOf(reader: Reader<Component>): Bed[] {
  const { members, numbers, stride, offsets } = reader.peek(shape);
  const { ids, rows } = members();
  const beds: Bed[] = [];
  for (let index = 0; index < ids.length; index++) {
    const at = rows[index] * stride;
    const kind = numbers[at + offsets.kind];
    if ((kind !== plane && kind !== terrain) || !numbers[at + offsets.formsBed]) continue;
    const id = ids[index];
    const pose = worldPose(reader, id);
    const turned = (...axis: Vec3): Vec3 => pointToLocal({ ...pose, position: [0, 0, 0] }, axis);
    const axes = [turned(1, 0, 0), turned(0, 1, 0), turned(0, 0, 1)] as const;
    if (axes[1][1] * Math.abs(pose.scale[1]) > leastUpright)
      beds.push({ id, pose, axes, terrain: terrainOf(reader, id) });
  }
  return beds;
}

/**
 * The highest bed at a place in the world, or −Infinity if there is none. A terrain is read along its own Y from that
 * place at the water's `level`, which is straight down unless it is tilted.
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
