import { bakeObjectSdf, defineDistanceField, math } from 'reprise';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { awkwardMeshes, boxTriangles, meshOf } from '../../components/distance-field/meshes.ts';
import { at, blackSky, errorOf, floor, glowing, matt, meanColor, sharedRenderer, whiteSky } from '../pictures.ts';
import {
  block,
  cornellBox,
  demoRoom,
  grid,
  mirrorImage,
  modelWorld,
  patch,
  referenceOf,
  renderedMean,
  shell,
  surfacesOf,
  tracedMean,
  wallsOf,
} from './rooms.ts';
import { blue, brightest, grey, inRoom, settings } from './views.ts';

const { vec3 } = math;
const { renderer, hdr } = await sharedRenderer(settings);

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

  test('so is a room whose painted wall is a distance field, turned and scaled into place', async () => {
    const scene = demoRoom();
    const wall = scene.entities[1];
    const [x, y, z] = vec3.scale(wall.shape.halfExtents, 2);
    const slab = defineDistanceField(bakeObjectSdf(meshOf(boxTriangles([z / 4, y / 4, x / 4])), 96));
    const placed = {
      transform: { ...wall.transform, rotation: math.quat.fromAxisAngle([0, 1, 0], Math.PI / 2), scale: [2, 2, 2] },
      distanceField: { src: slab, albedo: wall.material.color },
    };
    // A drawn wall is still there for the sun's shadow map, but takes no part in the bounce.
    const drawn = scene.entities.with(1, { ...wall, shape: { ...wall.shape, bouncesLight: false } });
    const far = { ...scene, walls: scene.walls.slice(1, 4) };
    expect(await misses(far, { shown: [...drawn, placed], paths: 10000 })).toEqual([]);
    const white = { ...placed, distanceField: { src: slab } };
    const away = at([50, 0, 0], { distanceField: { src: slab } });
    for (const other of [white, away])
      expect(await misses(far, { shown: [...drawn, other], paths: 500 })).not.toEqual([]);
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

  // The room's probes are symmetric and their rays are not, so each mirror image meets other rays, as with another seed.
  test.each([0, 0.2])('so is the floor round a pillar %d m from a probe, in each mirror image', async (shift) => {
    const pillar = block([0.6 + shift, 0.1, 0.6], [0.15, 1.3, 0.15], grey);
    const entities = [...demoRoom().entities, pillar];
    const under = (solid) => ({ camera: patch(solid.transform.position.with(1, -1.2), [0, 1, 0], 1.2) });
    const expected = tracedMean(referenceOf(entities), under(pillar), [pillar], 60000);
    for (let image = 0; image < 8; image++) {
      const shown = mirrorImage(entities, image);
      const view = under(shown.at(-1));
      expect(errorOf(renderedMean(await hdr(shown, view.camera), view, shown.slice(-1)), expected)).toBeLessThan(0.1);
    }
  });

  test.each([0, 0.2, 0.5])(
    'so is each point 0.2 m from a side of a pillar that is %d m from a probe',
    async (shift) => {
      const half = [0.5, 0.5, 0.5];
      const walls = shell([0, 1.2, 0], [2.5, 1.2, 2.5], 0.2, half);
      walls[3].material.emissive = [1, 1, 1];
      const probes = at([-2, 0.5, -2], { probeGrid: { spacing: [1, 1.4, 1], counts: [5, 2, 5] } });
      const entities = [...walls, block([shift, 1.2, 0], [0.25, 1.2, 0.25], half), probes, blackSky];
      const views = [
        [0.45, 0, 0],
        [-0.45, 0, 0],
        [0, 0, -0.45],
      ].map((aside) => ({
        name: aside,
        camera: patch(vec3.add([shift, 0, 0], aside), [0, 1, 0], 0.02, 0.01),
      }));
      expect(await misses({ entities, walls: views }, { allowed: 0, paths: 15000 })).toEqual([]);
    },
  );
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

  test('nor do rays slip in along a flush joint that is level with a layer of probes', async () => {
    renderer.resize(128, 72);
    const center = [0.37, 1.3, -0.22];
    // The walls stop at the floor and the ceiling, and two of them stop at the other two.
    const halves = [
      [0.05, 1.2, 1.5],
      [1.7, 0.05, 1.5],
      [1.6, 1.2, 0.05],
    ];
    const room = shell(center, [1.6, 1.2, 1.4], 0.1, grey).map(({ transform }, index) =>
      block(transform.position, halves[index >> 1], grey),
    );
    const probes = at([-3, 0.3, -3], { probeGrid: { spacing: [1.5, 1.1, 1.5], counts: [5, 4, 5] } });
    for (const side of [-1, 1]) {
      const camera = {
        position: vec3.add(center, [1.2 * side, -0.8, side]),
        target: vec3.add(center, [-side, 1, -side]),
        fov: 90,
      };
      expect(brightest(await hdr([...room, floor(matt(grey)), probes, whiteSky], camera))).toBeLessThan(0.02 * grey[0]);
    }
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
    renderer.configure({ shadows: false });
    expect(brightest(await hdr([...walls, ...others], wide))).toBeGreaterThan(0.2);
  });

  test("a fire's broad light does not creep round onto a wall that it is just behind", async () => {
    const fire = at([1.1, -1, -4], { fire: { size: 1, startTime: -5 } });
    const scene = [...shell([0, 0, 0], [1, 1, 1], 0.1, grey), fire, grid([0, 0, 0], 1, [1, 1, 1]), blackSky];
    const wall = () => hdr(scene, patch([1, 0, 0], [-1, 0, 0], 1.5), { smoke: false });
    const shadowed = brightest(await wall());
    renderer.configure({ shadows: false });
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
