import { clearEffects, createWorld, loadScene, RepriseError } from 'reprise';
import { createRenderer } from 'reprise/gpu';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { textureCanvas } from './canvas.ts';
import {
  at,
  blackSky,
  box,
  centroid,
  changedPlaces,
  difference,
  floor,
  glowing,
  matt,
  pixel,
  sharedRenderer,
  still,
} from './pictures.ts';

const { renderer, color, hdr } = await sharedRenderer();

// A second renderer, whose canvas is a texture that can be read.
const { device } = renderer;
const { canvas, shown } = textureCanvas(96, 64);
const fresh = await createRenderer({ device, canvas, ...renderer.settings });
afterAll(() => fresh.dispose());

const camera = { position: [0, 3, 14], target: [0, 2, 0] };
const stage = [floor(matt([0.3, 0.3, 0.3])), { sun: {} }];
const charge = (x, more) => at([x, 0.2, 0], { explosion: { chargeMass: 2, ...more } });
const busy = {
  entities: [
    ...stage,
    { name: 'air', air: { wind: [1, 0, 0] } },
    { ...box([1.5, 0.5, 1], [0.5, 0.5, 0.5], { surface: 'planks' }), body: { density: 30 } },
    box([-3, 1, 4], [1, 1, 0.05], { color: [0.2, 0.4, 0.9], opacity: 0.4 }),
    at([-6, 0, 0], { fire: {} }),
  ],
  timeline: [
    { time: 1, spawn: charge(0) },
    { time: 1.5, spawn: charge(5, { style: 'stylized' }) },
    { time: 1.9, spawn: at([-8, 2, 3], { projectile: { velocity: [60, -5, 0] } }) },
    { time: 3, set: { name: 'air', air: { wind: [-3, 0, 0] } } },
    { time: 4, spawn: charge(-2) },
  ],
};

describe('a picture depends on its snapshot alone', () => {
  test('tick 120 has the same bytes when played to, rewound to, and loaded cold', async () => {
    const world = await loadScene(busy);
    world.step(119);
    const tickBefore = await color(world, camera);
    world.step();
    const played = await color(world, camera);
    const checkpoint = structuredClone(world.checkpoint());
    world.step(180);
    await color(world, { position: [9, 1, 2], target: [0, 3, 0] });
    world.seek(120);
    expect((await color(world, camera)).data).toEqual(played.data);

    const cold = await loadScene(busy);
    cold.restore(checkpoint);
    expect((await fresh.capture(structuredClone(cold.snapshot()), camera)).data).toEqual(played.data);
    expect(tickBefore.data).not.toEqual(played.data);
  });

  test('a restore drops an explosion or draws it again, and one that takes its id is at its own place', async () => {
    const world = await loadScene({ entities: stage });
    const [before, empty] = [world.checkpoint(), await hdr(world, camera)];
    const first = world.spawn(charge(-5));
    world.step(90);
    const [middle, left] = [world.checkpoint(), await hdr(world, camera)];
    world.restore(before);
    expect((await hdr(world, camera)).data).toEqual(empty.data);

    expect(world.spawn(charge(5))).toBe(first);
    world.step(90);
    expect(centroid(changedPlaces(await hdr(world, camera), empty))[0]).toBeGreaterThan(60);
    expect(centroid(changedPlaces(left, empty))[0]).toBeLessThan(36);
    world.restore(middle);
    expect((await hdr(world, camera)).data).toEqual(left.data);
  });

  test('cleared effects stay cleared, also through a rewind', async () => {
    const world = await loadScene({ entities: [...stage, charge(0), at([4, 0, 0], { fire: {} })] });
    const empty = await hdr(stage, camera);
    world.step(30);
    expect(difference(await hdr(world, camera), empty)).toBeGreaterThan(0.01);
    clearEffects(world);
    world.step(30);
    world.seek(10);
    world.seek(45);
    expect((await hdr(world, camera)).data).toEqual(empty.data);
  });

  test('two equal charges on one tick differ, and a second run matches the first', async () => {
    const run = async () => {
      const world = await createWorld({ physics: false });
      const views = [-500, 500].map((x) => {
        world.spawn(at([x, 0, 0], { explosion: {} }));
        return { position: [x, 1, 7], target: [x, 1, 0] };
      });
      world.step(30);
      return [await color(world, views[0]), await color(world, views[1])];
    };
    const [first, second] = [await run(), await run()];
    expect(difference(first[0], first[1])).toBeGreaterThan(2);
    expect(second).toEqual(first);
  });
});

test('no pipeline is made after start-up, and no size raises an error', async () => {
  const spies = ['Compute', 'Render'].flatMap((kind) =>
    ['', 'Async'].map((manner) => vi.spyOn(Object.getPrototypeOf(renderer.device), `create${kind}Pipeline${manner}`)),
  );
  const world = await loadScene(busy);
  world.step(120);
  for (const [width, height] of [
    [0, 0],
    [1, 1],
    [0, 7],
    [3, 1],
    [37, 19],
    [2, 45],
  ]) {
    renderer.resize(width, height);
    renderer.configure({ volumeDownsample: 1 + (width % 4) });
    renderer.render(world.snapshot(), camera);
    await renderer.finish();
    for (const [output, channels] of Object.entries({ color: 4, hdr: 4, depth: 1, id: 1, normal: 3 })) {
      const { data } = await renderer.capture(world.snapshot(), camera, { output });
      expect([data.length, data.some(Number.isNaN)]).toEqual([width * height * channels, false]);
    }
  }
  expect(spies.flatMap(({ mock }) => mock.calls)).toEqual([]);
  const module = renderer.device.createShaderModule({ code: '@compute @workgroup_size(1) fn main() {}' });
  renderer.device.createComputePipeline({ layout: 'auto', compute: { module } });
  expect(spies[0]).toHaveBeenCalledOnce();
  vi.restoreAllMocks();
});

test('two views of one snapshot share a canvas, and each is as it would be alone', async () => {
  const snapshot = still([...stage, charge(0, { startTime: -0.5 })]);
  const cameras = [camera, { position: [9, 9, 0], target: [0, 0, 0], orthoHeight: 12 }];
  fresh.resize(192, 64);
  for (const [index, view] of cameras.entries())
    fresh.render(snapshot, view, { viewport: { x: 96 * index, y: 0, width: 96, height: 64 } });
  await fresh.finish();
  const both = (await shown()).data;
  for (const [index, view] of cameras.entries())
    expect(both.filter((_, byte) => Math.floor(byte / 384) % 2 === index)).toEqual((await color(snapshot, view)).data);
});

test('diagnostics give a time for each pass, and what was drawn', async () => {
  await color([...stage, box([3, 1, 0], [1, 1, 1]), charge(0, { startTime: -0.3 })], camera);
  const { passes, gpuTime, counts } = renderer.diagnostics;
  expect(Object.keys(passes)).toEqual(expect.arrayContaining(['shadows', 'lighting', 'smoke march', 'composite']));
  expect(gpuTime).toBeGreaterThan(0);
  expect(counts).toMatchObject({ volumes: 1, lights: 1, decals: 1 });
});

test('quality settings are clamped, and other bad input is refused by name', async () => {
  renderer.configure({ marchSteps: 1000, volumeDownsample: 0 });
  expect(renderer.settings).toMatchObject({ marchSteps: 64, volumeDownsample: 1 });
  expect(() => renderer.configure({ exposure: -1 })).toThrow(/exposure.*-1/);
  expect(() => renderer.configure({ marchStep: 8 })).toThrow(/marchSteps/);
  expect(() => renderer.render(still([]), { position: [0, Number.NaN, 0] })).toThrow(RepriseError);
  expect(() => renderer.render(still([]), camera, { viewport: { x: 90, y: 0, width: 20, height: 5 } })).toThrow(
    /width/,
  );
});

test('exposure multiplies radiance, tone maps roll off what would clip, and bloom spreads light', async () => {
  const panel = (radiance) => [
    { sky: { kind: 'uniform', color: [0, 0, 0] } },
    box([0, 2, 0], [2, 2, 0.1], glowing([radiance, radiance, radiance])),
  ];
  renderer.configure({ toneMap: 'none', bloom: 0, exposure: 2 });
  const plain = await color(panel(0.1), camera);
  expect(Math.abs(pixel(plain)[0] - 255 * (1.055 * 0.2 ** (1 / 2.4) - 0.055))).toBeLessThan(1);
  for (const toneMap of ['aces', 'agx', 'neutral']) {
    renderer.configure({ toneMap, exposure: 1 });
    expect(pixel(await color(panel(2.5), camera))[0]).toBeGreaterThan(pixel(await color(panel(1.2), camera))[0]);
  }
  expect(pixel(await color(panel(20), camera), 63, 32)[0]).toBeLessThan(2);
  renderer.configure({ bloom: 0.1 });
  expect(pixel(await color(panel(20), camera), 63, 32)[0]).toBeGreaterThan(20);
});

test('supersampling gives a pixel the share of light that covers it, and leaves other outputs alone', async () => {
  renderer.resize(8, 4);
  const flat = { position: [0, 0, 5], target: [0, 0, 0], orthoHeight: 4 };
  // Its right edge is a quarter of the way across the fifth column.
  const scene = still([blackSky, box([-4.75, 0, 0], [5, 5, 0.1], glowing([1, 1, 1]))]);
  const edge = async (supersampling, output) => {
    renderer.configure({ supersampling, toneMap: 'none', bloom: 0, antialias: false });
    return pixel(await renderer.capture(scene, flat, { output }), 4, 2)[0];
  };
  const quarterInSrgb = 255 * (1.055 * 0.25 ** (1 / 2.4) - 0.055);
  expect(Math.abs((await edge(4, 'color')) - quarterInSrgb)).toBeLessThan(1.5);
  expect(await edge(1, 'color')).toBeLessThan(2);
  expect(await edge(4, 'hdr')).toBe(0);
});
