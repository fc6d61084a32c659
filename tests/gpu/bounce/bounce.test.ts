import { createWorld, loadScene, math } from 'reprise';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { awkwardMeshes } from '../../components/distance-field/meshes.ts';
import {
  at,
  blackSky,
  difference,
  errorOf,
  floor,
  glowing,
  matt,
  meanColor,
  pixel,
  sharedRenderer,
  still,
  whiteSky,
} from '../pictures.ts';
import {
  block,
  cornellBox,
  demoRoom,
  grid,
  modelWorld,
  patch,
  referenceOf,
  renderedMean,
  shell,
  side,
  surfacesOf,
  tracedMean,
  wallsOf,
} from './rooms.ts';

const { vec3, quat } = math;
const { renderer, hdr, color } = await sharedRenderer({
  width: side,
  height: side,
  shadowDistance: 8,
  ambientOcclusion: false,
});

const grey = [0.7, 0.7, 0.7];
const blue = [0.03, 0.13, 0.62];
const inRoom = { position: [1, 0, 2], target: [1, -0.3, -2], fov: 60 };
const brightest = ({ data }) => Math.max(...data.filter((_, index) => index % 4 < 3));
const refreshed = () => renderer.diagnostics.counts.probesRefreshed;

/** The views whose mean is off by over 10%, and over `allowed`, in any channel. */
async function misses({ entities, walls, blocks }, { shown = entities, allowed = 0.01, paths = 5000 } = {}) {
  const reference = referenceOf(entities);
  const missed = [];
  for (const wall of walls) {
    const expected = tracedMean(reference, wall, blocks, paths);
    const found = renderedMean(await hdr(shown, wall.camera), wall, blocks);
    if (
      !found.every(
        (value, channel) => Math.abs(value - expected[channel]) <= Math.max(0.1 * expected[channel], allowed),
      )
    )
      missed.push({ name: wall.name, found, expected });
  }
  return missed;
}

describe('against a path tracer', () => {
  test('the reference itself gives the textbook form factor, and an albedo under a white sky', () => {
    // A 2 × 2 m panel seen from 1 m under its centre has F = 0.5541.
    const lit = referenceOf([
      block([0, 1, 0], [1, 1e-4, 1], [0, 0, 0], { emissive: [1, 1, 1] }),
      block([0, -1, 0], [0.1, 1, 0.1], [1, 1, 1]),
      blackSky,
    ]);
    expect(
      errorOf(tracedMean(lit, { camera: patch([0, 0, 0], [0, 1, 0], 0.01) }, [], 40000), [0.5541, 0.5541, 0.5541]),
    ).toBeLessThan(0.03);
    const white = referenceOf([block([0, -1, 0], [1, 1, 1], [0.5, 0.25, 1]), whiteSky]);
    expect(white([0, 1, 0], [0, -1, 0])).toEqual([0.5, 0.25, 1]);
  });

  test.each([
    ['the red room', demoRoom()],
    ['the blue room', demoRoom(blue)],
    ['a Cornell box', cornellBox()],
  ])('each wall of %s is within a tenth in every channel', async (_, scene) => {
    expect(await misses(scene, { paths: 10000 })).toEqual([]);
    renderer.configure({ indirectLight: 'off' });
    expect(await misses({ ...scene, walls: scene.walls.slice(1, 2) }, { paths: 500 })).toHaveLength(1);
  });

  test('so is a Cornell box that is a glTF model', async () => {
    const scene = cornellBox();
    const others = scene.entities.filter(({ shape }) => !shape);
    expect(await misses(scene, { shown: await modelWorld(surfacesOf(scene.entities), others) })).toEqual([]);
  });

  test.each([1, 6])('so is a closed room with %d point lights', async (count) => {
    const lamps = Array.from({ length: count }, (_, index) =>
      at([Math.cos(index) * 0.7, 0.3, Math.sin(index) * 0.7], {
        light: { color: [1, (index + 1) / count, 0.5], intensity: 3 / count, range: 1000 },
      }),
    );
    const half = [1.5, 1, 1.5];
    const entities = [...shell([0, 0, 0], half, 0.1, grey), ...lamps, grid([-1, -0.5, -1], 1, [3, 2, 3]), blackSky];
    expect(await misses({ entities, walls: wallsOf([0, 0, 0], half).slice(1, 4) }, { paths: 2000 })).toEqual([]);
  });

  test.each([0, 0.2])('so is the floor round a pillar %d m from a probe', async (shift) => {
    const pillar = block([0.6 + shift, 0.1, 0.6], [0.15, 1.3, 0.15], grey);
    const walls = [{ name: 'floor', camera: patch([0.6 + shift, -1.2, 0.6], [0, 1, 0], 1.2) }];
    const scene = { entities: [...demoRoom().entities, pillar], walls, blocks: [pillar] };
    expect(await misses(scene, { allowed: 0, paths: 30000 })).toEqual([]);
  });
});

describe('against formulas', () => {
  const furnace = (albedo) => [
    ...shell([0, 0, 0], [2.2, 1.3, 2.4], 0.1, [albedo, albedo, albedo], { emissive: [1, 1, 1] }),
    grid([-1.8, -0.6, -1.8], 1.2, [4, 2, 4]),
    blackSky,
  ];

  test('a closed glowing room of albedo 0.5 reaches radiance 2 at every pixel', async () => {
    const worst = ({ data }) => Math.max(...data.map((value, index) => (index % 4 < 3 ? Math.abs(value / 2 - 1) : 0)));
    expect(worst(await hdr(furnace(0.5), inRoom))).toBeLessThan(0.03);
    renderer.configure({ indirectLight: 'off' });
    expect(worst(await hdr(furnace(0.5), inRoom))).toBeGreaterThan(0.4);
  });

  test('there are eight bounces', async () => {
    expect(meanColor(await hdr(furnace(0.9), inRoom))[0]).toBeCloseTo((1 - 0.9 ** 9) / (1 - 0.9), 1);
  });

  test.each([
    ['ball', { kind: 'sphere', radius: 0.05 }, Math.PI * 0.05 ** 2],
    ['cylinder', { kind: 'cylinder', radius: 0.05, halfHeight: 0.01 }, Math.PI * 0.05 ** 2],
    ['box', { kind: 'box', halfExtents: [0.05, 0.01, 0.03] }, 0.1 * 0.06],
  ])('a glowing %s that rays would miss lights the ground by its solid angle', async (_, shape, area) => {
    const lamp = at([0, 3, 0], { shape, material: glowing([1000, 1000, 1000]) });
    const scene = [floor(matt([1, 1, 1])), lamp, grid([0, 0.5, 0], 1, [1, 1, 1]), blackSky];
    const [found] = meanColor(await hdr(scene, patch([0, 0, 0], [0, 1, 0], 0.2)));
    expect(Math.abs(found / ((1000 * area) / 9 / Math.PI) - 1)).toBeLessThan(0.04);
  });

  test.each([
    ['ball', { kind: 'sphere', radius: 1 }, [1, 1, 1], 1 / 4],
    ['capsule seen end on', { kind: 'capsule', radius: 1, halfHeight: 0.4 }, [1, 1, 1], 1 / 1.6 ** 2],
    ['stretched cylinder', { kind: 'cylinder', radius: 0.5, halfHeight: 1 }, [4, 1, 4], 4 / 5],
  ])('a black %s hides its form factor of the sky', async (_, shape, scale, hidden) => {
    const blocker = { transform: { position: [0, 2, 0], scale }, shape, material: matt([0, 0, 0]) };
    const scene = [floor(matt([1, 1, 1])), blocker, grid([0, 0, 0], 0.1, [1, 1, 1]), whiteSky];
    expect(Math.abs(meanColor(await hdr(scene, patch([0, 0, 0], [0, 1, 0], 0.02)))[0] - (1 - hidden))).toBeLessThan(
      0.035,
    );
  });
});

describe('leaks', () => {
  const random = seedrandom.alea('rooms');
  const rooms = Array.from({ length: 3 }, () => ({
    center: [0, 1, 2].map(() => random() - 0.5),
    half: [0, 1, 2].map(() => 0.85 + 0.3 * random()),
  }));
  const sealed = ({ center, half }) => [
    ...shell(center, half, 0.1, grey),
    floor(matt(grey), center[1] - half[1] - 0.05),
    grid([-1.8, -1.8, -1.8], 1.2, [4, 4, 4]),
    whiteSky,
  ];
  /** From near each of four corners, into the opposite one. */
  async function leakInto(room) {
    let most = 0;
    for (const corner of [
      [1, -1, 1],
      [-1, 1, -1],
      [1, 1, -1],
      [-1, -1, 1],
    ]) {
      const place = (share) => vec3.addScaled(room.center, vec3.multiply(corner, room.half), share);
      const camera = { position: place(corner[1] * 0.6 - 0.2), target: place(1), fov: 80 };
      most = Math.max(most, brightest(await hdr(sealed(room), camera)));
    }
    return most;
  }

  test.each(rooms)('every pixel of sealed room %# is under a fiftieth of the light outside', async (room) => {
    expect(await leakInto(room)).toBeLessThan(0.02 * grey[0]);
  });

  test('without visibility it is not', async () => {
    renderer.configure({ probeVisibility: false });
    expect(await leakInto(rooms[0])).toBeGreaterThan(0.2);
  });

  test('a point light outside does not get in, but for its beam through a hole in the roof', async () => {
    const walls = shell([0, 0, 0], [1, 1, 1], 0.1, grey);
    const lamp = at([0.2, 4, 0], { light: { color: [1, 1, 1], intensity: 25, range: 1000 } });
    const others = [lamp, grid([-0.5, -0.5, -0.5], 1, [2, 2, 2]), blackSky];
    const wide = { position: [0, 0.8, 0], target: [0, -1, 0], fov: 120 };
    expect(brightest(await hdr([...walls, ...others], wide))).toBeLessThan(0.02 * (grey[0] / Math.PI));

    const halfRoof = block([-0.55, 1.05, 0], [0.55, 0.05, 1.1], grey);
    const open = [...walls.toSpliced(3, 1, halfRoof), ...others];
    const views = [-0.7, 0.5].map((x) => ({ name: x, camera: patch([x, -1, 0], [0, 1, 0], 0.4) }));
    expect(await misses({ entities: open, walls: views }, { paths: 2000 })).toEqual([]);
    renderer.configure({ indirectLight: 'off' });
    expect(brightest(await hdr([...walls, ...others], wide))).toBeGreaterThan(0.2);
  });

  test("a fire's broad light does not creep round onto a wall that it is just behind", async () => {
    const fire = at([1.1, -1, -4], { fire: { size: 1, startTime: -5 } });
    const scene = [...shell([0, 0, 0], [1, 1, 1], 0.1, grey), fire, grid([0, 0, 0], 1, [1, 1, 1]), blackSky];
    const wall = () => hdr(scene, patch([1, 0, 0], [-1, 0, 0], 1.5), { smoke: false });
    const shadowed = brightest(await wall());
    renderer.configure({ indirectLight: 'off' });
    expect(shadowed).toBeLessThan(0.02 * brightest(await wall()));
  });

  test('a room that has all the probes is still lit on its outside', async () => {
    const scene = [...shell([0, 0, 0], [1, 1, 1], 0.1, grey), grid([-0.5, -0.5, -0.5], 1, [2, 2, 2]), whiteSky];
    expect(errorOf(meanColor(await hdr(scene, patch([1.1, 0, 0], [1, 0, 0], 2))), grey)).toBeLessThan(0.01);
    expect(brightest(await hdr(scene, { position: [0, 0, 0], target: [1, 1, 1], fov: 100 }))).toBe(0);
  });

  test.each(Object.entries(awkwardMeshes))('%s stops rays', async (_, triangles) => {
    // Its top is 1 m square and 0.25 m under the ceiling's probe, and hides a floor that glows.
    const top = triangles.map((corners) => corners.map(([x, y, z]) => [x / 2, y / 8 - 0.375, z / 2]));
    const others = [floor(glowing([1, 1, 1]), -1), block([0, 0.01, 0], [0.02, 0.01, 0.02], [1, 1, 1]), blackSky];
    const world = await modelWorld(
      [{ triangles: top, color: [0, 0, 0] }],
      [...others, grid([0, -0.02, 0], 0.1, [1, 1, 1])],
    );
    // A square twice as wide as it is far, on each side, has F = 0.831.
    expect(meanColor(await hdr(world, patch([0, 0, 0], [0, -1, 0], 0.02)))[0]).toBeCloseTo(1 - 0.831, 1);
  });
});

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
