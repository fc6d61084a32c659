import { expect, test } from 'vitest';
import { loadAsset, measureModel } from '../../../index.ts';
import { areaOf } from '../../components/triangles.ts';
import { dataPath, table } from '../../reference-data.ts';

const base = dataPath('gltf');
const rows = table('gltf/expected');

/** The largest error in bounds (m) or area (m²), as a share of the value where that is over 1. */
function worstError(model, row) {
  const { bounds } = measureModel(model);
  const pairs = ['min', 'max'].flatMap((end) =>
    [...'xyz'].map((axis, at) => [bounds[end][at], row[`${end}_${axis}_m`]]),
  );
  pairs.push([areaOf(model), row.world_area_m2]);
  return Math.max(...pairs.map(([ours, theirs]) => Math.abs(ours - theirs) / Math.max(Math.abs(theirs), 1)));
}

/** The table has six figures. */
const tolerance = 1e-5;

test.each(rows)('$file has the expected triangles, bounds and area', async (row) => {
  const model = await loadAsset(row.file, { base });
  expect(measureModel(model).triangles).toBe(row.world_triangles);
  expect(worstError(model, row)).toBeLessThan(tolerance);
  const stretched = model.parts.map((part) => ({ ...part, matrix: part.matrix.map((value) => value * 1.0001) }));
  expect(worstError({ ...model, parts: stretched }, row)).toBeGreaterThan(tolerance);
});
