import { bakeModel, loadAsset } from 'reprise';
import { expect, test } from 'vitest';
import { corners, folder, glb, gltf } from '../files.ts';

const lattice = { geometry: 'edited', origin: [0, 0, 0], voxelSize: 1, counts: [2, 2, 2] };

test.each([
  ["name the mesh's own buffer view", { version: 1, fields: [{ ...lattice, distances: 0 }] }],
  ['are not objects', { version: 1, fields: [null] }],
  ['have a later form', { version: 2, fields: { distances: 0 } }],
])('baking keeps the triangles of a file whose earlier fields %s', async (_, extension) => {
  const file = glb(gltf({ extensions: { REPRISE_distance_fields: extension } }));
  const { bytes } = await bakeModel('a.glb', { ...folder({ 'a.glb': file }), resolution: 4 });
  const { geometries, fields } = await loadAsset('a.glb', folder({ 'a.glb': bytes }));
  expect([...geometries[0].positions]).toEqual(corners);
  expect(fields).toHaveLength(1);
  expect(Buffer.from(bytes).readUInt32LE(8)).toBe(bytes.length);
});
