import { probeGrid } from '../../components/probe-grid.ts';
import { transform } from '../../components/transform.ts';
import { RepriseError, refuseValue } from '../../engine/error.ts';
import { isPlain, parseFields } from '../../engine/fields/parse.ts';
import { atlasWidth, tileHeight, tilesAcross, tileWidth } from './grid.wesl';
import { type GridPlacement, probeCount, probeRows } from './layout.ts';

/** A solved probe grid, as plain data. */
export interface BakedLight extends GridPlacement {
  readonly format: 1;
  /** A tile for each probe, of the bits of half floats: a `Uint16Array`, or an array of the same numbers. */
  readonly data: ArrayLike<number>;
}

/** The same as the GPU holds it. */
export interface BakedAtlas {
  readonly grid: GridPlacement;
  readonly atlas: Uint16Array;
}

const rowLength = tileWidth * 4;
const tileLength = rowLength * tileHeight;

/** Calls `copy` with where each row of each tile starts, in the data and in the atlas. */
function eachRow(grid: GridPlacement, copy: (inData: number, inAtlas: number) => void): void {
  for (let probe = 0; probe < probeCount(grid); probe++) {
    const top = Math.floor(probe / tilesAcross) * tileHeight;
    for (let row = 0; row < tileHeight; row++)
      copy(probe * tileLength + row * rowLength, (top + row) * atlasWidth * 4 + (probe % tilesAcross) * rowLength);
  }
}

export function bakedFromAtlas(grid: GridPlacement, atlas: Uint16Array): BakedLight {
  const data = new Uint16Array(probeCount(grid) * tileLength);
  eachRow(grid, (inData, inAtlas) => data.set(atlas.subarray(inAtlas, inAtlas + rowLength), inData));
  return { format: 1, ...structuredClone(grid), data };
}

/** Checks what a caller gives as baked light. */
export function atlasFromBaked(baked: BakedLight): BakedAtlas {
  if (!isPlain(baked)) throw refuseValue(['bakedLight'], baked, 'what renderer.bakeLight() resolved with');
  const { format, data, position, spacing, counts } = baked;
  if (format !== 1) throw refuseValue(['bakedLight', 'format'], format, '1');
  const fields = { ...probeGrid.fields, position: transform.fields.position };
  const grid = parseFields(fields, { position, spacing, counts }, ['bakedLight']);
  probeGrid.check?.(grid);
  const length = probeCount(grid) * tileLength;
  if (data?.length !== length)
    throw new RepriseError(
      `bakedLight.data must be an array of ${length} numbers, and has ${data?.length ?? 'no length'}. For JSON, make it one with Array.from`,
    );
  const given = Uint16Array.from(data);
  const atlas = new Uint16Array(probeRows(grid) * atlasWidth * 4);
  eachRow(grid, (inData, inAtlas) => atlas.set(given.subarray(inData, inData + rowLength), inAtlas));
  return { grid, atlas };
}
