import { type Pose, pointToLocal } from '../../components/transform.ts';
import { RepriseError } from '../../engine/error.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { type Burn, burnTileSide } from '../../queries/burning/burn-grid.ts';
import type { FuelBed } from '../../queries/burning/fuel-bed.ts';
import { type BurntGround, burntGroundsOf } from '../../queries/burning/recent.ts';
import { PersistentBuffer } from '../core/device/resources.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { provideGrounds } from '../ground/terrains.ts';
import burnModule from './burns.wesl';

export const burntGrounds = defineChannel('burnt grounds', ({ reader }) => burntGroundsOf(reader));

const tileCells = burnTileSide * burnTileSide;
const emptyTile = new Float32Array(2 * tileCells);

/** One buffer holds the tiles of every burnt ground. Only those that have changed are sent. */
class BurnTiles {
  readonly #buffer: PersistentBuffer;
  #current: GPUBuffer | undefined;
  #held: Burn['tiles'][number][] = [];

  constructor(private readonly device: GPUDevice) {
    this.#buffer = new PersistentBuffer(device, 'burnt ground');
  }

  update(grounds: readonly BurntGround[]): GPUBuffer {
    const bytes = emptyTile.byteLength * grounds.reduce((sum, { burn }) => sum + burn.tiles.length, 0);
    const limit = this.device.limits.maxStorageBufferBindingSize;
    if (bytes > limit)
      throw new RepriseError(`the scene's burnt grounds take ${bytes} bytes, and this device binds at most ${limit}`);
    const buffer = this.#buffer.reserve(bytes);
    if (buffer !== this.#current) [this.#current, this.#held] = [buffer, []];
    let slot = 0;
    for (const { burn } of grounds) {
      for (const tile of burn.tiles) {
        if (tile !== this.#held[slot])
          this.device.queue.writeBuffer(buffer, slot * emptyTile.byteLength, (tile ?? emptyTile) as typeof emptyTile);
        this.#held[slot++] = tile;
      }
    }
    return buffer;
  }

  dispose(): void {
    this.#buffer.dispose();
  }
}

/** The plane's equation that gives a column, for axis 0, or a row, for axis 2. */
function cellsAlong(pose: Pose, eye: vec3.Vec3, axis: 0 | 2, count: number, side: number): number[] {
  const along = quat.rotate(pose.rotation, axis ? [0, 0, 1] : [1, 0, 0]);
  const atEye = (pointToLocal(pose, eye)[axis] / side + 0.5) * count - 0.5;
  return [...vec3.scale(along, count / (side * pose.scale[axis])), atEye];
}

/** The same for both: columns, and then rows. */
export const cellAxesOf = ({ pose, size, columns, rows }: FuelBed, eye: vec3.Vec3): number[][] => [
  cellsAlong(pose, eye, 0, columns, size[0]),
  cellsAlong(pose, eye, 2, rows, size[1]),
];

/** Provides the burnt grounds' times, and their heights. */
export function provideBurns(frame: Frame): void {
  const grounds = frame.get(burntGrounds);
  provideGrounds(
    frame,
    grounds.map(({ bed }) => bed),
  );
  let cells = 0;
  const records = grounds.map(({ bed, burn, now }) => {
    const firstCell = cells;
    cells += burn.tiles.length * tileCells;
    const [columnFromWorld, rowFromWorld] = cellAxesOf(bed, frame.view.position);
    return { columnFromWorld, rowFromWorld, counts: [bed.columns, bed.rows], firstCell, now };
  });
  frame.provide(burnModule, {
    burntGrounds: records,
    burnTimes: cells ? frame.state(BurnTiles).update(grounds) : null,
  });
}
