import { createWorld, loadScene, math } from 'reprise';
import { describe, expect, test } from 'vitest';
import {
  at,
  blackSky,
  box,
  difference,
  errorOf,
  matt,
  meanColor,
  pixel,
  sharedRenderer,
  still,
  whiteSky,
} from '../pictures.ts';
import { block, demoRoom, grid, patch, shell } from './rooms.ts';
import { blue, brightest, grey, inRoom, settings } from './views.ts';

const { vec3, quat } = math;
const { renderer, hdr, color } = await sharedRenderer(settings);

const refreshed = () => renderer.diagnostics.counts.probesRefreshed;

describe('exact', () => {
  test('follows in the same frame, redoes nothing meanwhile, and has no history', async () => {
    const world = await loadScene({ entities: demoRoom().entities }, { physics: false });
    const [wall, paint] = [world.query('shape')[1], { material: { color: blue } }];
    const red = await hdr(world, inRoom);
    const start = world.checkpoint();
    world.step();
    await hdr(world, { position: [0.31, 0.17, -1.3], target: [2, 0, 0] });
    expect(refreshed()).toBe(0);
    expect(renderer.diagnostics.passes).not.toHaveProperty('indirect light');

    const seen = [red];
    for (const change of [
      () => world.set(wall, paint),
      () => world.set(wall, { transform: { position: [-2, 0.2, 0] } }),
      () => world.spawn(at([0, 0, 0], { light: { intensity: 2 } })),
      () => world.set(world.query('light')[0], { transform: { position: [1, 0, -1] } }),
      () => world.set(world.query('sun')[0], { sun: { intensity: 2 } }),
      () => world.set(world.query('sky')[0], { sky: { color: [5, 5, 5] } }),
      () => world.set(wall, { shape: { bouncesLight: false } }),
      () => world.remove(world.query('shape')[5]),
    ]) {
      change();
      seen.push(await hdr(world, inRoom));
      expect(refreshed()).toBe(32);
      expect(difference(seen.at(-1), seen.at(-2))).toBeGreaterThan(0.005);
    }
    expect(renderer.diagnostics.passes['indirect light']).toBeGreaterThan(0);
    expect(seen[1].data).toEqual((await hdr(demoRoom(blue).entities, inRoom)).data);
    world.restore(start);
    expect((await hdr(world, inRoom)).data).toEqual(red.data);
  });

  test('is the same a thousand kilometres from the origin', async () => {
    const far = (point) => vec3.add(point, [1e6, 0, -1e6]);
    const moved = demoRoom().entities.map((entity) =>
      entity.transform ? at(far(entity.transform.position), entity) : entity,
    );
    renderer.configure({ indirectView: 'indirect' });
    const there = await hdr(moved, { ...inRoom, position: far(inRoom.position), target: far(inRoom.target) });
    expect(difference(there, await hdr(demoRoom().entities, inRoom))).toBeLessThan(1e-4);
  });

  test('a scene with no grid has no pass, and is as with the setting off', async () => {
    const { entities } = demoRoom();
    const without = await hdr(
      entities.filter((entity) => !entity.probeGrid),
      inRoom,
    );
    expect(Object.keys(renderer.diagnostics.passes).filter((name) => /indirect|reflections/.test(name))).toEqual([]);
    renderer.configure({ indirectLight: 'off' });
    expect((await hdr(entities, inRoom)).data).toEqual(without.data);
  });

  test.each([33, 301])('a crater counts at once, in terrain of %d vertices a side', async (vertices) => {
    const world = await createWorld({ physics: false });
    const heights = Array.from({ length: vertices }, () => Array(vertices).fill(0));
    world.spawn({ shape: { kind: 'terrain', size: [vertices / 4, vertices / 4], heights }, material: matt(grey) });
    for (const entity of [grid([0, 0.5, 0], 1, [1, 1, 1]), whiteSky]) world.spawn(entity);
    renderer.configure({ enabled: false });
    const camera = patch([0, 0, 0], [0, 1, 0], 0.3, 0.3);
    expect(errorOf(meanColor(await hdr(world, camera)), grey)).toBeLessThan(0.01);
    world.spawn({ explosion: { chargeMass: 20, crater: true } });
    world.step(2);
    expect(meanColor(await hdr(world, camera))[0]).toBeLessThan(0.97 * grey[0]);
    expect(refreshed()).toBe(1);
  });

  test.each([
    ['an explosion', { explosion: { chargeMass: 1, startTime: -0.05 } }],
    ['a fire', { fire: { startTime: -5 } }],
  ])('%s lights what it cannot see', async (_, effect) => {
    const [screen, mirror] = [block([0, 3, 4], [4, 3, 0.1], grey), block([7, 3, 5], [0.1, 3, 6], grey)];
    const scene = [screen, at([0, 1, 0], effect), grid([2, 1, 5], 2, [3, 2, 1]), blackSky];
    const camera = patch([3, 2, 4.1], [0, 0, 1], 1);
    const seen = async (entities) => brightest(await hdr(entities, camera, { smoke: false }));
    expect(await seen([...scene, mirror])).toBeGreaterThan(0);
    expect(await seen(scene)).toBe(0);
  });

  test('smoke takes the colour of the room', async () => {
    const smoke = at([0, -1, 0], { explosion: { chargeMass: 0.3, startTime: -2, smokeColor: grey } });
    const walls = shell([0, 0, 0], [4, 4, 4], 0.1, [0, 0, 0], { emissive: [0, 1, 0] });
    const scene = [...walls, smoke, grid([-2, -2, -2], 4, [2, 2, 2]), whiteSky];
    const camera = { position: [0, 0, 3.5], target: [0, 0, 0] };
    const [red, green] = meanColor(await hdr(scene, camera));
    expect([red < 0.001, green > 0.5, green < 0.99]).toEqual([true, true, true]);
    renderer.configure({ indirectLight: 'off' });
    expect(meanColor(await hdr(scene, camera))[0]).toBeGreaterThan(0.05);
  });
});

describe('amortized', () => {
  const [red, repainted] = [demoRoom().entities, demoRoom(blue).entities];
  const frames = (entities, count, time = 0) => {
    for (let frame = 0; frame < count - 1; frame++) renderer.render(still(entities, time), inRoom);
    return hdr(still(entities, time), inRoom);
  };

  test('refreshes five probes a frame, keeps four fifths, and restarts from exact after a seek', async () => {
    const [before, after] = [await hdr(red, inRoom), await hdr(repainted, inRoom)];
    renderer.configure({ indirectLight: 'amortized' });
    expect((await frames(red, 1)).data).toEqual(before.data);
    const sweep = await frames(repainted, 6, 0.1);
    expect(refreshed()).toBe(5);
    // A sweep takes a fifth of the first bounce, and less of later ones.
    expect(difference(sweep, before) / difference(after, before)).toBeGreaterThan(0.03);
    expect(difference(sweep, before) / difference(after, before)).toBeLessThan(0.25);
    expect((await frames(repainted, 1, 0.05)).data).toEqual(after.data);
    expect((await frames(red, 1, 5)).data).toEqual(before.data);
  });

  test('converges to exact', async () => {
    const after = await hdr(repainted, inRoom);
    renderer.configure({ indirectLight: 'amortized', probesPerFrame: 20, probeBlend: 0.3 });
    const gap = difference(await frames(red, 1), after);
    expect(difference(await frames(repainted, 2), after)).toBeGreaterThan(0.1 * gap);
    expect(difference(await frames(repainted, 18), after)).toBeLessThan(0.005 * gap);
  });
});

describe('baked', () => {
  const { entities } = demoRoom();
  const bare = entities.filter((entity) => !entity.probeGrid);

  test('gives the picture of exact with no solve, through JSON, and stays as it was baked', async () => {
    const exact = await hdr(entities, inRoom);
    renderer.configure({ indirectLight: 'baked' });
    const baked = await renderer.bakeLight(still(entities));
    renderer.useBakedLight(JSON.parse(JSON.stringify({ ...baked, data: Array.from(baked.data) })));
    expect(difference(await hdr(bare, inRoom), exact)).toBeLessThan(1e-3);
    expect(renderer.diagnostics.passes).not.toHaveProperty('indirect light');
    expect(difference(await hdr(demoRoom(blue).entities, inRoom), exact)).toBeLessThan(1e-3);
    renderer.useBakedLight(undefined);
    expect(difference(await hdr(entities, inRoom), exact)).toBeGreaterThan(0.05);
  });

  test('is the same whatever the renderer is set to show', async () => {
    const scene = (length) =>
      still([at([0, 2, 0], { probeGrid: { counts: [1, 1, length] } }), box([0, 0, 0], [1, 1, 1]), { sun: {} }]);
    const expected = await renderer.bakeLight(scene(1));
    // A grid of another shape makes the next bake replace the world field.
    await renderer.bakeLight(scene(6));
    renderer.configure({ indirectLight: 'baked', indirectView: 'field' });
    expect(await renderer.bakeLight(scene(1))).toEqual(expected);
  });

  test('refuses what it cannot use, by name', async () => {
    await expect(renderer.bakeLight(still(bare))).rejects.toThrow(/no probeGrid/);
    const baked = await renderer.bakeLight(still([grid([0, 0, 0], 1, [1, 1, 1]), whiteSky]));
    expect(() => renderer.useBakedLight(JSON.parse(JSON.stringify(baked)))).toThrow(/Array.from/);
    expect(() => renderer.useBakedLight({ ...baked, format: 2 })).toThrow(/bakedLight.format is 2/);
    expect(() => renderer.useBakedLight({ ...baked, spacing: [0, 1, 1] })).toThrow(/bakedLight.spacing/);
    expect(() => renderer.useBakedLight('light.json')).toThrow(/bakeLight/);
  });
});

describe('reflections', () => {
  const camera = { position: [0, 0, 1], target: [0, 0, 0], fov: 20 };
  const mirror = block([0, 0, -0.1], [3, 3, 0.1], [1, 1, 1], { metallic: 1, roughness: 0 });
  const probes = grid([0, 0, 1], 2, [1, 1, 2]);

  test('a mirror shows a sunlit wall behind the camera', async () => {
    const wall = block([0, 0, 3], [0.3, 0.3, 0.1], [0.8, 0.1, 0.1]);
    const scene = [mirror, wall, probes, blackSky, { sun: { direction: [0, 2, -1], intensity: 5 } }];
    const picture = await hdr(
      [...scene.slice(1), { ...mirror, shape: { ...mirror.shape, bouncesLight: false } }],
      camera,
    );
    // Lambert's law, at a cosine of 1 / √5.
    expect(errorOf(pixel(picture), vec3.scale([0.8, 0.1, 0.1], Math.sqrt(5) / Math.PI))).toBeLessThan(0.05);
    expect(pixel(picture, 0, 0)[0]).toBeLessThan(0.01);
    renderer.configure({ indirectLight: 'off' });
    expect(pixel(await hdr(scene, camera))[0]).toBeLessThan(0.01);
  });

  test('it shows what is on screen even if that is not in the field', async () => {
    const tilted = { ...mirror, transform: { position: [0, -0.6, 0], rotation: quat.between([0, 0, 1], [0, 1, 0]) } };
    const sign = block([0, 0, -2], [2, 0.5, 0.05], [0, 0, 0], { emissive: [0, 1, 0] });
    const scene = [tilted, { ...sign, shape: { ...sign.shape, bouncesLight: false } }, probes, blackSky];
    renderer.resize(64, 64);
    expect(pixel(await hdr(scene, { position: [0, 0, 2], target: [0, -0.5, -0.5], fov: 50 }), 32, 34)[1]).toBeCloseTo(
      1,
      1,
    );
  });

  test('water shows a ceiling that is off screen', async () => {
    const scene = [
      { water: { preset: 'pool', waves: [] } },
      block([0, 4, 0], [9, 0.1, 9], [0, 0, 0], { emissive: [50, 0, 0] }),
    ];
    const above = { position: [0, 2, 0], target: [0, 0, 0], fov: 10 };
    const red = async (more) => meanColor(await hdr([...scene, blackSky, ...more], above))[0];
    // Water reflects ((1.333 − 1) / (1.333 + 1))² face on.
    expect((await red([grid([0, 30, 0], 1, [1, 1, 1])])) / 50).toBeCloseTo(0.0204, 2);
    expect(await red([])).toBeLessThan(0.01);
  });
});

test('the views show indirect light alone, the probes, and the field', async () => {
  const { entities } = demoRoom();
  const lit = patch([-2.4, 0, 0], [1, 0, 0], 1);
  const [whole] = meanColor(await hdr(entities, lit));
  renderer.configure({ indirectView: 'indirect' });
  const [indirect] = meanColor(await hdr(entities, lit));
  // The rest is the sun's, by Lambert's law.
  expect(whole - indirect).toBeCloseTo((0.62 * 11 * 0.27) / Math.hypot(0.27, 1, 0.2) / Math.PI, 1);

  renderer.configure({ indirectView: 'probes' });
  const ball = await color(entities, { position: [0.6, 0.6, 1.2], target: [0.6, 0.6, 0] });
  renderer.configure({ indirectView: 'picture' });
  const plain = await color(entities, { position: [0.6, 0.6, 1.2], target: [0.6, 0.6, 0] });
  expect(pixel(ball)).not.toEqual(pixel(plain));
  expect(pixel(ball, 1, 1)).toEqual(pixel(plain, 1, 1));

  renderer.configure({ indirectView: 'field' });
  const [red, green, blueness] = meanColor(await hdr(entities, lit));
  expect(errorOf([green / red, blueness / red], [0.04 / 0.62, 0.03 / 0.62])).toBeLessThan(0.01);
});

test('counts must be whole, and within the limit', () => {
  for (const counts of [
    [2.5, 1, 1],
    [64, 64, 3],
  ])
    expect(() => still([{ probeGrid: { counts } }])).toThrow(
      /probeGrid.counts is .* whole numbers that make at most 8192/,
    );
});
