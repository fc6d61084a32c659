import type { Terrain } from '../../components/shape/terrain.ts';
import { RepriseError } from '../../engine/error.ts';
import { followHeights, type HeldHeights } from '../../queries/terrain/heights.ts';
import { FrameCache } from '../core/device/cache.ts';
import { PersistentBuffer } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import { groundList } from './grounds.ts';

/** One terrain's heights, as dug. */
export interface HeightField {
  readonly held: HeldHeights;
  /** Where they start in the buffer. */
  readonly first: number;
}

/** One buffer holds every terrain's heights for all passes. A crater sends only the rows that it has changed. */
export class HeightFields {
  buffer: GPUBuffer | null = null;
  readonly #buffer: PersistentBuffer;
  readonly #held = new FrameCache<{ held?: HeldHeights }>();
  #fields = new Map<number, HeightField>();
  #frame: Frame | undefined;

  constructor(private readonly device: GPUDevice) {
    this.#buffer = new PersistentBuffer(device, 'terrain heights');
  }

  /** `undefined` for an entity that is not a terrain. */
  of(id: number): HeightField | undefined {
    return this.#fields.get(id);
  }

  /** Follows the frame's terrains. Each pass that needs them calls this. */
  update(frame: Frame): this {
    if (frame === this.#frame) return this;
    const terrains = frame.get(groundList).flatMap(({ id, terrain }) => (terrain ? [[id, terrain] as const] : []));
    const bytes = 4 * terrains.reduce((sum, [, { grid }]) => sum + grid.rows * grid.columns, 0);
    const limit = this.device.limits.maxStorageBufferBindingSize;
    if (bytes > limit)
      throw new RepriseError(`the scene's terrains take ${bytes} bytes, and this device binds at most ${limit}`);
    const buffer = this.#buffer.reserve(bytes);
    const before = buffer === this.buffer ? this.#fields : undefined;
    [this.#frame, this.buffer, this.#fields] = [frame, buffer, new Map()];
    let first = 0;
    for (const [id, terrain] of terrains) {
      const { held, changed } = this.#follow(id, terrain);
      const { rows, columns } = terrain.grid;
      const isThere = before?.get(id)?.held === held && before.get(id)?.first === first;
      for (const [row, count] of isThere ? new Map(changed.map((tile) => [tile.row, tile.rows])) : [[0, rows]])
        this.device.queue.writeBuffer(
          buffer,
          4 * (first + row * columns),
          held.heights,
          row * columns,
          count * columns,
        );
      this.#fields.set(id, { held, first });
      first += rows * columns;
    }
    return this;
  }

  endFrame(): void {
    this.#held.endFrame();
    this.#frame = undefined;
  }

  dispose(): void {
    this.#buffer.dispose();
  }

  #follow(id: number, terrain: Terrain): ReturnType<typeof followHeights> {
    const entry = this.#held.get(`${id} ${terrain.grid.hash} ${terrain.heightScale}`, () => ({}));
    const followed = followHeights(terrain, entry.held);
    entry.held = followed.held;
    return followed;
  }
}
