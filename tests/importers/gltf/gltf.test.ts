import { expect, test } from 'vitest';
import {
  bakeModel,
  createWorld,
  loadAsset,
  loadReplay,
  loadScene,
  measureModel,
  RepriseError,
  saveReplay,
} from '../../../index.ts';
import { bufferOf, corners, folder, glb, gltf, png } from '../../components/files.ts';
import { areaVectors } from '../../components/triangles.ts';
import { quarters, webp } from '../images/writers.ts';
import { contraption, packed, withDraco, withMeshopt, writeGlb } from './models.ts';

const load = (file, beside = {}) => loadAsset('a.gltf', { ...folder({ 'a.gltf': file, ...beside }), onWarning() {} });
const primitive = (fields) => ({ meshes: [{ primitives: [{ attributes: { POSITION: 0 }, ...fields }] }] });
const floats = (type, count, more) => ({ bufferView: 0, componentType: 5126, type, count, ...more });
const near = (values) => values.map((value) => expect.closeTo(value, 5));

test('embedded, binary and marked files give the same model', async () => {
  const { hash: _, ...model } = await load(gltf());
  expect([...model.geometries[0].positions]).toEqual(corners);
  expect(model.materials[0]).toMatchObject({ color: [1, 1, 1], metallic: 1, roughness: 1, alphaMode: 'OPAQUE' });
  expect(await load(glb(gltf()))).toMatchObject(model);
  expect(await load(Buffer.from(`\uFEFF${JSON.stringify(gltf())}`))).toMatchObject(model);
});

test('a hierarchy places instances of one geometry, from the default scene only', async () => {
  const nodes = [
    { translation: [10, 0, 0], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], children: [1], mesh: 0 },
    { matrix: [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1], mesh: 0 },
    { translation: [-99, 0, 0], mesh: 0 },
    { matrix: [...Array(15).fill(0), 1], mesh: 0 },
  ];
  const model = await load(gltf({ nodes, scenes: [{ nodes: [2] }, { nodes: [0, 3] }], scene: 1 }));
  expect(model.geometries).toHaveLength(1);
  expect(measureModel(model)).toEqual({ triangles: 2, bounds: { min: near([10, 0, -3]), max: near([10, 3, 0]) } });
});

test.each([[{ scale: [-1, 1, 1] }], [{ matrix: [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }]])(
  'a mirror is inherited, and two cancel: %j',
  async (mirror) => {
    const nodes = [{ ...mirror, children: [1, 2] }, { mesh: 0 }, { mesh: 0, scale: [1, -1, 1] }];
    expect(areaVectors(await load(gltf({ nodes })))).toEqual([near([0, 0, -0.5]), near([0, 0, 0.5])]);
  },
);

test.each([
  ['strip', 5, [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0]],
  ['fan', 6, [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, -1, 1, 0]],
])('every triangle of a %s faces the same way', async (_, mode, positions) => {
  const model = await load(gltf(primitive({ mode }), [new Float32Array(positions)]));
  expect(areaVectors(model)).toEqual(Array(3).fill([0, 0, 0.5]));
});

test('interleaved, indexed and normalised data', async () => {
  const vertices = new Float32Array([0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0]);
  const colors = new Uint8Array([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 0]);
  const accessors = [
    floats('VEC3', 3),
    floats('VEC3', 3, { byteOffset: 12 }),
    { bufferView: 1, componentType: 5121, type: 'SCALAR', count: 3 },
    { bufferView: 2, componentType: 5121, type: 'VEC3', count: 3, normalized: true },
  ];
  const attributes = { POSITION: 0, NORMAL: 1, COLOR_0: 3 };
  const file = gltf({ accessors, ...primitive({ attributes, indices: 2 }) }, [
    vertices,
    new Uint8Array([2, 1, 0]),
    colors,
  ]);
  file.bufferViews[0].byteStride = 24;
  file.bufferViews[2].byteStride = 4;
  expect((await load(file)).geometries[0]).toEqual({
    positions: new Float32Array(corners),
    normals: new Float32Array([0, 0, 1, 0, 1, 0, 1, 0, 0]),
    indices: new Uint32Array([2, 1, 0]),
    colors: new Float32Array([1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1]),
  });
});

test('sparse data replaces elements of an accessor that has an offset', async () => {
  const sparse = { count: 1, indices: { bufferView: 1, componentType: 5123 }, values: { bufferView: 2 } };
  const arrays = [new Float32Array([9, ...corners]), new Uint16Array([2]), new Float32Array([0, 5, 0])];
  const model = await load(gltf({ accessors: [floats('VEC3', 3, { byteOffset: 4, sparse })] }, arrays));
  expect([...model.geometries[0].positions]).toEqual([0, 0, 0, 1, 0, 0, 0, 5, 0]);
});

function textured(uris, extensions) {
  const material = {
    pbrMetallicRoughness: { baseColorTexture: { index: 0, extensions }, roughnessFactor: 0.5 },
    emissiveTexture: { index: 1 },
    emissiveFactor: [1, 0.5, 0],
    extensions: { KHR_materials_emissive_strength: { emissiveStrength: 4 } },
  };
  const json = {
    ...primitive({ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }),
    accessors: [floats('VEC3', 3), floats('VEC2', 3, { bufferView: 1 })],
    extensionsUsed: ['KHR_materials_emissive_strength', 'KHR_texture_transform', 'EXT_unheard_of'],
    materials: [material],
    textures: [{ source: 0, sampler: 0 }, { source: 1 }],
    samplers: [{ wrapS: 33071, wrapT: 33648, magFilter: 9728 }],
    images: uris.map((uri) => ({ uri })),
  };
  return gltf(json, [new Float32Array(corners), new Float32Array([0, 0, 1, 0, 0, 1])]);
}

const [dark, light] = [png([[10]]), png([[200]])];

test('files beside it are read, spaces and all, and join its hash', async () => {
  const file = textured(['my%20maps/a b.png', 'glow.png']);
  const beside = { 'the mesh.bin': bufferOf(file), 'my maps/a b.png': dark, 'glow.png': light };
  file.buffers[0].uri = 'the%20mesh.bin';
  const model = await load(file, beside);
  expect(model.images.map(({ data }) => data[0])).toEqual([10, 200]);
  expect(model.materials[0]).toMatchObject({
    roughness: 0.5,
    emissive: [4, 2, 0],
    textures: {
      baseColor: { image: 0, wrap: ['clamp-to-edge', 'mirror-repeat'], nearest: true },
      emissive: { image: 1, wrap: ['repeat', 'repeat'], nearest: false },
    },
  });
  expect((await load(file, beside)).hash).toBe(model.hash);
  expect((await load(file, { ...beside, 'my maps/a b.png': light, 'glow.png': dark })).hash).not.toBe(model.hash);
});

test('a texture transform scales, turns and then moves the coordinates', async () => {
  const transform = { KHR_texture_transform: { offset: [0, 1], rotation: Math.PI / 2, scale: [0.5, 0.25] } };
  const model = await load(textured(['a.png', 'a.png'], transform), { 'a.png': dark });
  expect([...model.geometries[0].uvs]).toEqual(near([0, 1, 0, 0.5, 0.25, 1]));
  const { baseColor, emissive } = model.materials[0].textures;
  expect([baseColor.layout, emissive.layout, ...model.geometries[0].moreUvs[0]]).toEqual([0, 1, 0, 0, 1, 0, 0, 1]);
});

const indexed = { accessors: [floats('VEC3', 3), { bufferView: 1, componentType: 5121, type: 'SCALAR', count: 3 }] };

test.each([
  [gltf({ extensionsRequired: ['EXT_texture_avif'] }), 'it requires EXT_texture_avif'],
  [gltf({ asset: { version: '1.0' } }), 'version'],
  [{ entities: [] }, 'it is not a glTF file'],
  [Buffer.from('version https://git-lfs'), 'it is not a glTF file'],
  [Buffer.alloc(0), 'it is not a glTF file'],
  [glb(gltf()).subarray(0, -8), 'it is cut short'],
  [gltf({ buffers: [{ uri: 'gone.bin', byteLength: 36 }] }), 'gone.bin'],
  [gltf({ buffers: [{ uri: 'short.bin', byteLength: 36 }] }), 'needs 36 bytes, and its buffer has 24'],
  [gltf({ buffers: [{ uri: 'elsewhere:a.bin', byteLength: 36 }] }), 'give a relative path'],
  [gltf({ accessors: [floats('VEC3', 6)] }), 'accessor 0 runs past the end'],
  [gltf({ accessors: [floats('VEC3', 1e9, { bufferView: undefined })] }), 'at most 67108864'],
  [gltf({ nodes: [{ children: [1] }, { mesh: 0, children: [0] }] }), 'its own ancestor'],
  [gltf({ nodes: [{ mesh: 4 }] }), 'it uses mesh 4, which it does not have'],
  [gltf(primitive({ indices: 7 })), 'it uses accessor 7'],
  [gltf({ nodes: [{}] }), 'no triangles'],
  [gltf({}, [new Float32Array([NaN, ...corners.slice(1)])]), 'not finite'],
  [
    gltf({ ...indexed, ...primitive({ indices: 1 }) }, [new Float32Array(corners), new Uint8Array([0, 1, 3])]),
    'uses number 3',
  ],
  [textured(['short.bin', 'short.bin']), 'its image "short.bin" cannot be used: it is not a PNG'],
])('a broken file is refused with its cause: case %#', async (file, message) => {
  const loading = load(file, { 'short.bin': Buffer.alloc(24) });
  await expect(loading).rejects.toThrow(RepriseError);
  await expect(loading).rejects.toThrow(message);
});

const lacking = { count: 1, indices: { bufferView: 4, componentType: 5125 }, values: { bufferView: 0 } };

test.each([
  ['texture 3', { materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 3 } } }] }],
  ['texture 0', { materials: [{ normalTexture: { index: 0 } }] }],
  ['sampler 1', { materials: [{ emissiveTexture: { index: 0 } }], textures: [{ sampler: 1 }] }],
  [
    'buffer view 5',
    { materials: [{ emissiveTexture: { index: 0 } }], textures: [{ source: 0 }], images: [{ bufferView: 5 }] },
  ],
  ['buffer view 4', { accessors: [floats('VEC3', 3, { sparse: lacking })] }],
  ['node 7', { nodes: [{ mesh: 0 }, { children: [7] }] }],
])('a file that lacks its %s is refused by that name', (missing, json) =>
  expect(load(gltf({ ...(json.materials && primitive({ material: 0 })), ...json }))).rejects.toThrow(
    `it uses ${missing}, which it does not have`,
  ),
);

test('a texture may be WebP', async () => {
  const file = textured(['a.webp', 'a.webp']);
  file.textures = file.textures.map(({ source }) => ({ extensions: { EXT_texture_webp: { source } } }));
  const model = await load(
    { ...file, extensionsRequired: ['EXT_texture_webp'] },
    { 'a.webp': await webp(quarters, { lossless: 1 }) },
  );
  expect(model.images[0]).toEqual(quarters);
});

test('what is not read is named once, at load', async () => {
  const json = {
    ...primitive({ material: 0 }),
    materials: [{ extensions: { KHR_materials_sheen: {} }, pbrMetallicRoughness: { roughnessFactor: 1.5 } }],
  };
  const warnings = [];
  const world = await createWorld({
    ...folder({ 'a.gltf': gltf(json) }),
    physics: false,
    onWarning: (text) => warnings.push(text),
  });
  for (const _ of [0, 1]) await world.load('a.gltf');
  expect(warnings).toEqual([
    '"a.gltf": KHR_materials_sheen is not read',
    '"a.gltf": materials[0].pbrMetallicRoughness.roughnessFactor is 1.5, which is out of range; it is read as 1',
  ]);
});

const withMaterial = (material) => gltf({ ...primitive({ material: 0 }), materials: [material] });
const withArrays = (json, ...arrays) => {
  const accessors = arrays.map(([type, values], at) =>
    floats(type, values.length / ({ SCALAR: 1 }[type] ?? +type[3]), { bufferView: at + 1 }),
  );
  return gltf(
    { accessors: [floats('VEC3', 3), ...accessors], ...json },
    [corners, ...arrays.map(([, values]) => values)].map((values) => new Float32Array(values)),
  );
};
const withTrack = (times, values) =>
  withArrays(
    {
      animations: [
        { samplers: [{ input: 1, output: 2 }], channels: [{ sampler: 0, target: { node: 0, path: 'scale' } }] },
      ],
    },
    ['SCALAR', times],
    ['VEC3', values],
  );
const withSkin = (joint, weight) =>
  withArrays(
    {
      ...primitive({ attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 } }),
      nodes: [{ mesh: 0, skin: 0 }],
      skins: [{ joints: [0] }],
    },
    ['VEC4', Array(12).fill(joint)],
    ['VEC4', Array(12).fill(weight)],
  );

test.each([
  [
    withMaterial({ pbrMetallicRoughness: { baseColorFactor: 'red' } }),
    'baseColorFactor is "red", and must be 4 numbers',
  ],
  [withMaterial({ emissiveFactor: [1, null, 0] }), 'emissiveFactor[1] is null, and must be a finite number'],
  [withMaterial({ alphaMode: 'CLEAR' }), 'alphaMode is "CLEAR", and must be one of'],
  [
    gltf({ nodes: [{ mesh: 0, translation: [0, '0', 0] }] }),
    'nodes[0].translation is [0, "0", 0], and must be 3 numbers',
  ],
  [gltf({ nodes: [{ mesh: 0, rotation: [0, 0, 0, 0] }] }), 'must be a unit quaternion'],
  [gltf(primitive({ mode: 9 })), 'has the mode 9'],
  [withTrack([1, 0], [1, 1, 1, 2, 2, 2]), 'animations[0]: its times do not rise'],
  [withTrack([0, 1], [1, 1, 1]), 'it has 2 times, and 1 values of scale'],
  [withTrack([0], [1, NaN, 1]), 'not finite'],
  [withSkin(3, 0.25), 'uses joint 3, and its skin has 1'],
  [withSkin(0, -1), 'has a negative weight'],
  [
    withArrays(primitive({ targets: [{ POSITION: 1 }] }), ['VEC3', [0, 0, 0]]),
    "3 positions but 1 of a morph target's POSITION",
  ],
  [gltf({ nodes: [{ mesh: 0, extensions: { KHR_lights_punctual: { light: 2 } } }] }), 'it uses light 2'],
])(
  'a malformed value is refused as new input, and named in a scene or a replay that has it: case %#',
  async (file, message) => {
    await expect(load(file)).rejects.toThrow(message);
    const options = { ...folder({ 'a.gltf': file }), onWarning() {} };
    const world = await loadScene(
      { entities: [{ shape: { kind: 'mesh', src: 'a.gltf' } }] },
      { ...options, physics: false },
    );
    for (const opened of [world, await loadReplay(saveReplay(world), options)]) {
      expect(opened.adjustments).toEqual([expect.stringContaining(message)]);
      expect(measureModel(opened.view(1, 'shape').src)).toEqual({
        triangles: 1,
        bounds: { min: [0, 0, 0], max: [1, 1, 0] },
      });
    }
  },
);

/** A .glb file with a change to its JSON. */
function edited(bytes, change) {
  const length = Buffer.from(bytes).readUInt32LE(12);
  const json = JSON.parse(Buffer.from(bytes.subarray(20, 20 + length)));
  const binary = Buffer.from(bytes.subarray(28 + length));
  change(json, binary);
  json.buffers[0].uri = `data:application/octet-stream;base64,${binary.toString('base64')}`;
  return json;
}

test('compressed data that is damaged, or that claims to be past the limit, is refused', async () => {
  const [draco, meshopt] = [await withDraco(contraption()), await withMeshopt(contraption())];
  const dracoView = (json) =>
    json.bufferViews[json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression.bufferView];
  const packedViews = (json) => json.bufferViews.filter(({ extensions }) => extensions);
  const cases = [
    [edited(draco, (json) => Object.assign(dracoView(json), { byteLength: 40 })), 'a Draco mesh is damaged'],
    [
      edited(draco, (json) => json.accessors.map((accessor) => Object.assign(accessor, { count: 5e7 }))),
      'unpack to more than 1073741824 bytes',
    ],
    [edited(meshopt, (_, binary) => binary.fill(7)), 'a meshopt buffer is damaged'],
    [
      edited(meshopt, (json) => {
        for (const view of packedViews(json)) {
          const packed = view.extensions.EXT_meshopt_compression;
          [packed.count, view.byteLength] = [9e8, 9e8 * packed.byteStride];
        }
      }),
      'unpack to more than 1073741824 bytes',
    ],
  ];
  for (const [file, message] of cases) await expect(load(file)).rejects.toThrow(message);
  expect(measureModel(await load(draco)).triangles).toBe(6 * 72);
});

test.each([
  ['Draco', () => withDraco(contraption())],
  ['meshopt', async () => packed(await writeGlb(contraption()), ['-cc'])],
])('a %s file keeps its triangles and clips when its distance fields are baked into it', async (_, make) => {
  const bytes = await make();
  const baked = await load((await bakeModel('a.glb', { ...folder({ 'a.glb': bytes }), resolution: 8 })).bytes);
  const { geometries, clips } = await load(bytes);
  expect(baked).toMatchObject({ geometries, clips, fields: { length: geometries.length } });
});
