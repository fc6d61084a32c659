import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import { Lattice } from './mesh.wesl';
import { surfacePipelines } from './pipelines.ts';
import rasterShader, { lanesFor } from './raster.wesl';
import { quadsPerTile, type Tiling } from './tiles.ts';

const drawSmall = computePipeline(rasterShader, 'drawSmall');
const drawLarge = computePipeline(rasterShader, 'drawLarge');
export const meshPipelines = [drawSmall, drawLarge];

/** The most quads that are drawn at once. This bounds the memory that the finest settings take. */
const quadsInBatch = 2 ** 19;
/** Large quads are shared among one invocation for this many pixels of the picture, in at most `mostTeams` teams. */
const pixelsPerInvocation = 4;
const mostTeams = 128;
/** The bytes of the two counts at the start of the list of large quads. */
const countBytes = 8;

/** Draws the surface roughly into a buffer of zeros, for which side of which body each pixel sees. */
export function drawMesh(frame: Frame, tilings: readonly Tiling[], meshSamplesOut: TransientBuffer): void {
  const all: number[] = [];
  for (const [body, { tiles }] of tilings.entries())
    for (const tile of tiles) all.push(tile[0], tile[1], tile[2], body);
  const { placeVertices } = frame.get(surfacePipelines);
  const side = quadsPerTile(frame);
  const tilesInBatch = Math.min(Math.floor(quadsInBatch / side ** 2), all.length / 4);
  const team = lanesFor[1];
  const pixels = frame.view.size[0] * frame.view.size[1];
  const threads = Math.min(Math.ceil(pixels / pixelsPerInvocation / team), mostTeams) * team;
  const lattices = frame.upload(
    Lattice,
    tilings.map(({ lattice }) => lattice),
  );
  for (let first = 0; first < all.length; first += 4 * tilesInBatch) {
    const tiles = new Float32Array(all.slice(first, first + 4 * tilesInBatch));
    const quads = (tiles.length / 4) * side ** 2;
    const vertices = frame.buffer('water vertices', 16 * tilesInBatch * (side + 1) ** 2);
    const largeQuads = frame.zeroedBuffer('large quads', countBytes + 4 * tilesInBatch * side ** 2, countBytes);
    const bindings = { batch: { side, quads, threads }, vertices, largeQuads, meshSamplesOut };
    frame.dispatch(placeVertices, [(side + 1) ** 2, tiles.length / 4], { lattices, tiles, verticesOut: vertices });
    frame.dispatch(drawSmall, [quads], bindings);
    frame.dispatch(drawLarge, [threads], bindings);
  }
}
