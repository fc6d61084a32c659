import { bakeModel, loadAsset, sampleSdf } from 'reprise';
import { expect, test } from 'vitest';
import { bakeModelFields } from '../../../components/shape/model-fields.ts';
import { hashOf } from '../../../engine/hash.ts';
import { boxTriangles, meshOf } from '../../components/distance-field/meshes.ts';
import { bufferOf, corners, folder, glb, gltf, png } from '../../components/files.ts';

const name = 'REPRISE_distance_fields';
const jsonOf = (bytes) => JSON.parse(Buffer.from(bytes.subarray(20, 20 + Buffer.from(bytes).readUInt32LE(12))));
const load = (file) => loadAsset('model.glb', folder({ 'model.glb': file }));

/** A cube with a buffer and an image beside it. Its −X face is the image's first texel, and the rest its second. */
function paintedCube() {
  const uvs = Float32Array.from({ length: 72 }, (_, at) => (at < 12 ? 0.25 : 0.75));
  const document = gltf(
    {
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extensions: { OTHER_own: { kept: 1 } } }],
      textures: [{ source: 0 }],
      images: [{ uri: 'paint.png' }],
      extensionsUsed: ['OTHER_own'],
    },
    [meshOf(boxTriangles([1, 1, 1])).positions, uvs],
  );
  document.accessors.push({ bufferView: 1, componentType: 5126, type: 'VEC2', count: 36 });
  const data = bufferOf(document);
  document.buffers[0].uri = 'cube.bin';
  const texels = [
    [255, 0, 0],
    [0, 188, 255],
  ];
  return folder({ 'cube.gltf': document, 'cube.bin': data, 'paint.png': png([texels], { type: 'rgb' }) });
}

const lattice = { origin: [0, 0, 0], voxelSize: 1, counts: [2, 2, 2] };

/** Version 1 as its description has it, written without the code under test: 2 × 2 × 2 samples for one triangle. */
function firstVersion(change = {}, version = 1, distances = [1, 2, 3, 4, 5, 6, 7, 8]) {
  const positions = new Float32Array(corners);
  const geometry = hashOf(positions, Uint32Array.of(0, 1, 2));
  const fields = [{ geometry, ...lattice, distances: 1, ...change }];
  return glb(gltf({ extensions: { [name]: { version, fields } } }, [positions, new Float32Array(distances)]));
}

test('a baked file stands alone, is the same model, and has the fields that it would have been given', async () => {
  const original = await loadAsset('cube.gltf', paintedCube());
  const { bytes } = await bakeModel('cube.gltf', { ...paintedCube(), resolution: 8 });
  const { fields, ...baked } = await load(bytes);
  expect(baked).toEqual({ ...original, hash: baked.hash });
  expect(fields).toEqual(bakeModelFields(original, 8));
  expect(jsonOf(bytes)).toMatchObject({
    materials: [{ extensions: { OTHER_own: { kept: 1 } } }],
    images: [{ mimeType: 'image/png' }],
    extensionsUsed: ['OTHER_own', name],
  });
});

test("a field has its model's colours, made linear", async () => {
  const [{ colors, counts }] = (await bakeModel('cube.gltf', { ...paintedCube(), resolution: 8 })).fields;
  const at = (x) => [...colors.subarray(((7 * counts[1] + 7) * counts[0] + x) * 3).subarray(0, 3)];
  expect([at(2), at(counts[0] - 3)]).toEqual([
    [255, 0, 0],
    [0, 128, 255],
  ]);
});

test('baking again replaces the fields', async () => {
  const first = await bakeModel('cube.gltf', { ...paintedCube(), resolution: 16 });
  const again = await bakeModel('a.glb', { ...folder({ 'a.glb': first.bytes }), resolution: 8 });
  expect(again.bytes.length).toBe((await bakeModel('cube.gltf', { ...paintedCube(), resolution: 8 })).bytes.length);
  expect((await load(again.bytes)).fields[0].voxelSize).toBe(0.25);
});

test('version 1 of the stored form opens', async () => {
  expect(sampleSdf((await load(firstVersion())).fields[0], [1, 0, 0.5])).toBe(4);
});

test('fields of other triangles, or of a later version, are passed over', async () => {
  expect((await load(firstVersion({ geometry: 'edited' }))).fields).toBeUndefined();
  expect((await load(firstVersion({}, 2))).fields).toBeUndefined();
});

test.each([
  [firstVersion({ counts: [2, 2, 3] }), /needs 48 bytes in buffer view 1/],
  [firstVersion({ voxelSize: 0 }), /voxelSize is 0/],
  [firstVersion({}, 1, Array(8).fill(Number.NaN)), /not finite/],
  [firstVersion({}, null), /needs a version/],
])('damaged fields %# are refused, and baking mends them', async (file, message) => {
  await expect(load(file)).rejects.toThrow(message);
  const { bytes } = await bakeModel('a.glb', { ...folder({ 'a.glb': file }), resolution: 4 });
  expect((await load(bytes)).fields).toHaveLength(1);
});

test.each([
  ["name the mesh's own buffer view", { version: 1, fields: [{ geometry: 'edited', ...lattice, distances: 0 }] }],
  ['are not objects', { version: 1, fields: [null] }],
  ['have a later form', { version: 2, fields: { distances: 0 } }],
])('baking keeps the triangles of a file whose earlier fields %s', async (_, extension) => {
  const file = glb(gltf({ extensions: { [name]: extension } }));
  const { bytes } = await bakeModel('a.glb', { ...folder({ 'a.glb': file }), resolution: 4 });
  const { geometries, fields } = await load(bytes);
  expect([...geometries[0].positions]).toEqual(corners);
  expect(fields).toHaveLength(1);
  expect(Buffer.from(bytes).readUInt32LE(8)).toBe(bytes.length);
});
