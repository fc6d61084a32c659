import { shape } from '../../components/shape/shape.ts';
import type { HeldHeights } from '../../queries/terrain/heights.ts';
import { ceilPowerOfTwo } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { MeshInstance } from '../core/scene/instance.ts';
import type { MeshPool } from '../core/scene/mesh-pool.ts';
import { Vertex } from '../core/scene/meshes.wesl';
import { MovedPart, tilePart } from '../core/scene/moved.wesl';
import { scatterRecords } from '../core/scene/record-buffer.ts';
import { RenderScene } from '../core/scene/render-scene.ts';
import { tileVertices } from '../core/scene/terrain-tile.ts';
import { groundList } from '../ground/grounds.ts';
import { HeightFields } from '../ground/height-fields.ts';
import reliefModule, { type Relief } from '../ground/relief.wesl';
import { casterFrusta } from '../shadows/cascades.ts';
import { Quadtree } from './quadtree.ts';
import { nodeKey, selectTiles, type Tile } from './selection.ts';
import { packTile } from './tile-vertices.ts';

/** A terrain's levels of detail, and the tiles of it that have vertices in the scene's buffer. */
interface TiledTerrain {
  readonly tree: Quadtree;
  readonly size: string;
  readonly built: Map<number, BuiltTile>;
}

interface BuiltTile {
  readonly owner: TiledTerrain['built'];
  readonly key: number;
  /** Its place among the tiles of the buffer. */
  readonly cell: number;
  version: number;
  skirts: number;
  skirtDepth: number;
  lastUse: number;
}

/** Keeps the vertices of the tiles that were last drawn, so that a camera which moves builds only a few in each frame. */
class TileCache {
  readonly #terrains = new WeakMap<HeldHeights, TiledTerrain>();
  #scratch: MeshPool['scratch'] | undefined;
  #cells: (BuiltTile | undefined)[] = [];
  #next = 0;
  #frameCount = 0;

  terrainOf(held: HeldHeights): TiledTerrain {
    const [known, size] = [this.#terrains.get(held), `${held.terrain.size}`];
    const terrain = known?.size === size ? known : { tree: known?.tree ?? new Quadtree(held), size, built: new Map() };
    this.#terrains.set(held, terrain);
    terrain.tree.update();
    return terrain;
  }

  /** Makes room for the frame's tiles, and keeps those that are there from being replaced. */
  begin(frame: Frame, pool: MeshPool, chosen: readonly { terrain: TiledTerrain; tiles: readonly Tile[] }[]): void {
    const count = chosen.reduce((sum, { tiles }) => sum + tiles.length, 0);
    if (pool.scratch.count < count * tileVertices) pool.growScratch(frame, ceilPowerOfTwo(count) * tileVertices);
    if (pool.scratch !== this.#scratch) {
      for (const tile of this.#cells) tile?.owner.clear();
      [this.#scratch, this.#cells, this.#next] = [
        pool.scratch,
        new Array(pool.scratch.count / tileVertices).fill(undefined),
        0,
      ];
    }
    this.#frameCount++;
    for (const { terrain, tiles } of chosen) {
      for (const { level, x, z } of tiles) {
        const built = terrain.built.get(nodeKey(level, x, z));
        if (built) built.lastUse = this.#frameCount;
      }
    }
  }

  /** Where a tile's vertices start in the pool. */
  baseVertexOf({ device }: Frame, pool: MeshPool, { tree, built }: TiledTerrain, tile: Tile): number {
    const { level, x, z, skirts } = tile;
    const held = built.get(nodeKey(level, x, z)) ?? this.#take(built, nodeKey(level, x, z));
    const baseVertex = pool.scratch.baseVertex + held.cell * tileVertices;
    const version = tree.levels[level].versions[z * tree.levels[level].across + x];
    const skirtDepth = skirts && tile.skirtDepth;
    if (held.version !== version || held.skirts !== skirts || held.skirtDepth !== skirtDepth) {
      device.queue.writeBuffer(pool.vertices.buffer, baseVertex * Vertex.size, packTile(tree.held, tile));
      Object.assign(held, { version, skirts, skirtDepth });
    }
    return baseVertex;
  }

  #take(owner: TiledTerrain['built'], key: number): BuiltTile {
    while (this.#cells[this.#next]?.lastUse === this.#frameCount) this.#next = (this.#next + 1) % this.#cells.length;
    const evicted = this.#cells[this.#next];
    evicted?.owner.delete(evicted.key);
    const tile = { owner, key, cell: this.#next, version: -1, skirts: 0, skirtDepth: 0, lastUse: this.#frameCount };
    this.#cells[this.#next] = tile;
    owner.set(key, tile);
    return tile;
  }
}

/** Gives the instances of each terrain the tiles that the camera or a shadow map may see. */
export const chooseTiles = definePass({
  name: 'terrain',
  pipelines: [scatterRecords],
  run(frame) {
    const { reader, view } = frame;
    const scene = frame.state(RenderScene);
    const grounds = frame.get(groundList).filter(({ id, terrain }) => terrain && scene.moving.has(id));
    if (grounds.length === 0 || !scene.movedParts) return;
    const [fields, cache] = [frame.state(HeightFields).update(frame), frame.state(TileCache)];
    const shading = casterFrusta(frame);
    const reliefs: Relief[] = [];
    const chosen = grounds.flatMap(({ id, pose }) => {
      const [field, instances] = [fields.of(id), scene.moving.get(id)?.instances as MeshInstance[]];
      if (!field) return [];
      const { grid, size } = field.held.terrain;
      const counts = [grid.columns, grid.rows];
      const relief = reliefs.push({
        cell: size.map((side, axis) => side / (counts[axis] - 1)),
        counts,
        firstHeight: field.first,
      });
      const terrain = cache.terrainOf(field.held);
      const frusta = [view.frustum, ...(reader.view(id, shape)?.castsShadow ? shading : [])];
      return { terrain, instances, relief, tiles: selectTiles(terrain.tree, pose, view, frusta, instances.length) };
    });
    cache.begin(frame, scene.meshes, chosen);
    const [slots, records]: [number[], MovedPart[]] = [[], []];
    for (const { terrain, instances, relief, tiles } of chosen) {
      for (const [index, tile] of tiles.entries()) {
        slots.push(instances[index].moving - 1);
        records.push({
          matrix: [],
          kind: tilePart,
          boxCenter: tile.center,
          boxHalfExtents: tile.halfExtents,
          baseVertex: cache.baseVertexOf(frame, scene.meshes, terrain, tile),
          isPosed: false,
          relief: tile.level > 0 ? relief : 0,
        });
      }
    }
    frame.counts.terrainTiles = records.length;
    frame.provide(reliefModule, { reliefs, reliefHeights: fields.buffer });
    frame.dispatch(scatterRecords, [records.length], {
      changes: { count: records.length, wordsPerRecord: MovedPart.size / 4 },
      slots: new Uint32Array(slots),
      changedWords: frame.upload(MovedPart, records),
      wordsOut: scene.movedParts,
    });
  },
});
