import { createWorld } from 'reprise';
import { createRenderer } from 'reprise/gpu';
import seedrandom from 'seedrandom';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { hasSlowRasterizer } from '../../../gpu/compute_rasterizer/feature.ts';
import { folder, gltf, png } from '../../components/files.ts';
import { contraption, writeGlb } from '../../importers/gltf/models.ts';
import { at, box, changedPlaces, floor, matt, placesWhere, sharedRenderer, still, uniformSky } from '../pictures.ts';

// The GPU's own rasteriser is the independent reference. A shared device reuses the pipelines that it has.
const size = { width: 150, height: 90 };
const { renderer: shared } = await sharedRenderer({ ...size, shadowResolution: 300, shadowDistance: 30 });
const { device, settings } = shared;
// The shared renderer has the rasteriser that suits the card, which may be either.
const withRasterizer = (rasterizer) =>
  (rasterizer === 'compute') === hasSlowRasterizer(device)
    ? shared
    : createRenderer({ ...size, ...settings, device, rasterizer });
const [hardware, compute] = [await withRasterizer('hardware'), await withRasterizer('compute')];
beforeEach(() => hardware.configure(settings));
afterAll(() => (hardware === shared ? compute : hardware).dispose());

const both = async (snapshot, camera, output) => [
  await compute.capture(snapshot, camera, { output }),
  await hardware.capture(snapshot, camera, { output }),
];
const unequal = ([first, second]) => first.data.filter((value, index) => value !== second.data[index]).length;
const random = seedrandom('rasterizers');
const within = (reach) => (2 * random() - 1) * reach;
const grey = matt([0.5, 0.5, 0.5]);
const clutter = Array.from({ length: 40 }, (_, index) => ({
  transform: {
    position: [within(6), 1 + within(1), within(6)],
    rotation: [within(1), within(1), within(1), 1],
    scale: [index % 5 ? 1 : -1, 1, 1],
  },
  shape: [
    { kind: 'box', halfExtents: [1, 0.05, 0.4] },
    { kind: 'sphere', radius: 0.5 },
    { kind: 'capsule', radius: 0.2, halfHeight: 0.7 },
  ][index % 3],
  material: grey,
}));
const overview = { position: [7, 5, 9], target: [0, 0.5, 0] };

test.each([
  ['from afar', overview],
  ['among them, cut by the near plane', { position: [0.3, 1, 0.2], target: [3, 0.6, -2], fov: 110, near: 1 }],
  ['cut by the far plane', { ...overview, far: 12 }],
  ['orthographic', { ...overview, orthoHeight: 9 }],
])('compute passes see the solids that the hardware sees, %s', async (_, camera) => {
  const [found, expected] = await both(still([floor(grey), ...clutter]), camera, 'id');
  expect(new Set(expected.data).size).toBeGreaterThan(5);
  // Hardware may snap corners to as little as 1/16 of a pixel, which moves a few pixels of outline.
  expect(unequal([found, expected])).toBeLessThan(0.01 * size.width * size.height);
  const moved = await compute.capture(still([floor(grey, 0.4), ...clutter]), camera, { output: 'id' });
  expect(unequal([moved, expected])).toBeGreaterThan(0.01 * size.width * size.height);
});

test('they see the same of a posed model and of a terrain', async () => {
  const world = await createWorld({ ...folder({ 'rig.glb': await writeGlb(contraption()) }), physics: false });
  await world.load('rig.glb');
  const heights = Array.from({ length: 40 }, (_, z) => Array.from({ length: 40 }, (__, x) => 0.1 * Math.sin(x * z)));
  world.spawn({ shape: { kind: 'terrain', size: [9, 9], heights }, material: grey });
  world.spawn({ shape: { kind: 'mesh', src: 'rig.glb' }, animation: {} });
  world.step(50);
  const [found, expected] = await both(world.snapshot(), overview, 'id');
  expect(new Set(expected.data).size).toBe(3);
  expect(unequal([found, expected])).toBeLessThan(0.002 * size.width * size.height);
});

test('no pixel falls between triangles, large, small or clipped', async () => {
  const heights = Array.from({ length: 129 }, () => Array.from({ length: 129 }, () => within(0.02)));
  for (const ground of [{ kind: 'plane' }, { kind: 'terrain', size: [60, 60], heights }])
    for (const position of [
      [0.01, 0.3, 0.02],
      [3, 9, 1],
    ]) {
      const camera = { position, target: [position[0] * 0.5, 0, position[2] - position[1] * 0.7] };
      const ids = await compute.capture(still([{ shape: ground }]), camera, { output: 'id' });
      expect(placesWhere(ids, (id) => id === 0)).toEqual([]);
    }
});

test('shadows, glass, holes and stylised explosions look the same either way', async () => {
  const fence = gltf(
    {
      accessors: ['VEC3', 'VEC2'].map((type, bufferView) => ({ bufferView, componentType: 5126, type, count: 3 })),
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
      materials: [{ alphaMode: 'MASK', doubleSided: true, pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      images: [{ uri: 'bars.png' }],
      textures: [{ source: 0 }],
    },
    [new Float32Array([0, 0, 0, 5, 0, 0, 0, 4, 0]), new Float32Array([0, 0, 3, 0, 0, 3])],
  );
  const bars = png([[255, 255, 255, 255, 0, 0, 0, 0].map((alpha) => [200, 40, 40, alpha])], { type: 'rgba' });
  const world = await createWorld({ ...folder({ 'fence.gltf': fence, 'bars.png': bars }), physics: false });
  await world.load('fence.gltf');
  const entities = [
    uniformSky([0.1, 0.1, 0.1]),
    { sun: { direction: [1, 2, 0.5], intensity: 3 } },
    floor(grey),
    ...clutter.slice(0, 12),
    at([-1, 0, 4], { shape: { kind: 'mesh', src: 'fence.gltf' } }),
    box([4, 1, 2], [1, 1, 0.1], { color: [0.2, 0.4, 0.9], opacity: 0.5 }),
    // Far nearer the sun than the 16-bit map reaches.
    box([197, 400, 98], [1, 0.1, 1], grey),
    at([2, 2, -3], { explosion: { style: 'stylized', chargeMass: 0.3, force: false, startTime: -0.3 } }),
  ];
  for (const entity of entities) world.spawn(entity);
  const [found, expected] = await both(world.snapshot(), overview, 'hdr');
  const allowed = 0.01 * size.width * size.height;
  expect(changedPlaces(found, expected, 0.05).length).toBeLessThan(allowed);
  hardware.configure({ shadows: false });
  const unshaded = await hardware.capture(world.snapshot(), overview, { output: 'hdr' });
  expect(changedPlaces(found, unshaded, 0.05).length).toBeGreaterThan(3 * allowed);
  expect((await compute.capture(world.snapshot(), overview, { output: 'hdr' })).data).toEqual(found.data);
});

test('the shadows of lights are the same either way', async () => {
  const lamps = (castsShadow) => [-3, 3].map((x) => at([x, 4, 1], { light: { intensity: 30, castsShadow } }));
  const scene = (castsShadow) => still([uniformSky([0, 0, 0]), floor(grey), ...clutter, ...lamps(castsShadow)]);
  const [shadowed, [plain]] = [await both(scene(true), overview, 'hdr'), await both(scene(false), overview, 'hdr')];
  expect(changedPlaces(...shadowed).length).toBeLessThan(0.01 * size.width * size.height);
  expect(changedPlaces(shadowed[0], plain).length).toBeGreaterThan(0.03 * size.width * size.height);
});

test('solids kept from an earlier frame never show', async () => {
  const world = await createWorld({ physics: false });
  const heights = Array.from({ length: 40 }, () => new Array(40).fill(0));
  world.spawn({ shape: { kind: 'terrain', size: [20, 20], heights } });
  const root = world.spawn({ transform: {} });
  const arm = world.spawn({ parent: root, transform: { position: [1, 1, 0] } });
  const ball = world.spawn({ parent: arm, shape: { kind: 'sphere', radius: 1 } });
  const edits = [
    () => world.set(root, { transform: { position: [0, 1, 0] } }),
    () => world.set(ball, { material: { color: [1, 0, 0] } }),
    () => world.set(ball, { shape: { radius: 1.5 } }),
    () => world.set(arm, { transform: null }),
    () => world.set(ball, { material: null }),
    () => world.spawn(at([3, 0, 3], { explosion: { chargeMass: 20, crater: true } })) && world.step(),
    () => world.remove(arm),
  ];
  const draw = (snapshot) => hardware.capture(snapshot, overview, { output: 'hdr', sees: { smoke: false } });
  let before = await draw(world.snapshot());
  for (const edit of edits) {
    edit();
    const after = await draw(world.snapshot());
    expect(unequal([after, before])).toBeGreaterThan(0);
    await draw(still([]));
    before = await draw(world.snapshot());
    expect(unequal([after, before])).toBe(0);
  }
});

test('an unknown rasteriser is refused by name', async () => {
  await expect(createRenderer({ device, rasterizer: 'software' })).rejects.toThrow(/rasterizer.*software/);
});
