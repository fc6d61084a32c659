// What must hold of every engine's adapter. A stage gives the few calls in which the engines differ.
import { createWorld, raycast, terrainHeights } from 'reprise';
import { beforeEach, describe, expect, test } from 'vitest';
import { flatTerrain } from '../../systems/things.ts';
import { at, centroid, changedPlaces, errorOf, pixel, places, placesWhere, still } from '../pictures.ts';
import { reflectance } from '../water/waters.ts';

export const [width, height] = [60, 40];
export const fieldOfView = 50;
/** The direction of every stage's sun. */
export const toSun = [3, 4, 2];

const ball = (position) => at(position, { explosion: { style: 'stylized', startTime: -0.15, seed: 1 } });
const calm = { shape: 'ocean', waves: [], rippleStrength: 0, scattering: [0, 0, 0] };

/** The six faces of a sky, 32 pixels a side, in which red, green and blue rise along the cube's X, Y and Z. */
export const skyFaces = [
  (u, v) => [1, -v, -u],
  (u, v) => [-1, -v, u],
  (u, v) => [u, 1, v],
  (u, v) => [u, -1, -v],
  (u, v) => [u, -v, 1],
  (u, v) => [-u, -v, -1],
].map((directionAt) =>
  Uint8Array.from({ length: 4 * 32 * 32 }, (_, at) => {
    const direction = directionAt((((at >> 2) % 32) + 0.5) / 16 - 1, ((at >> 7) + 0.5) / 16 - 1);
    return at % 4 === 3 ? 255 : 160 + (90 * direction[at % 4]) / Math.hypot(...direction);
  }),
);

/** Pixels that are as bright and as orange as flames. */
export const fieryPixels = (picture) => placesWhere(picture, ([red, , blue]) => red > 200 && red > blue + 60).length;

export function checkAdapter(stage) {
  const { effects, onScreen } = stage;
  const initial = effects.settings;
  const radianceWith = (entities) => stage.radiance(Array.isArray(entities) ? still(entities) : entities);
  const addFloor = (color = 0.5) => stage.addBox([0, -0.5, 0], [60, 1, 60], color);
  beforeEach(() => {
    effects.configure({ ...initial, sparks: false, flashLight: false, shadows: false, waterSkyCaptureResolution: 32 });
    stage.look([0, 4, 12], [0, 2, 0]);
    return () => {
      stage.clear();
      effects.configure(initial);
    };
  });

  test('a fireball is on the canvas where the engine puts its point, and behind a wall is not', async () => {
    const point = [3, 4, -1];
    const fireball = changedPlaces(await stage.canvas(still([ball(point)])), await stage.canvas(still([])), 8);
    expect(Math.hypot(...centroid(fireball).map((middle, axis) => middle - onScreen(point)[axis]))).toBeLessThan(1.5);
    stage.addBox([0, 0, 4], [40, 40, 0.2], 0.5);
    expect((await radianceWith([ball(point)])).data).toEqual((await radianceWith([])).data);
  });

  test("paint is as bright as a mesh of its colour that the engine's lights fall on", async () => {
    addFloor();
    stage.look([0, 9, 4], [0, 0, 0]);
    const mesh = pixel(await radianceWith([]));
    stage.clear();
    addFloor(0);
    const paint = { decal: { color: [0.5, 0.5, 0.5], halfExtents: [4, 1, 4] } };
    expect(errorOf(pixel(await radianceWith([paint])), mesh)).toBeLessThan(0.02);
  });

  test("a mesh's shadow falls on water", async () => {
    addFloor();
    const lake = at([0, 1, 0], { water: { ...calm, scattering: [8, 8, 8], absorption: [4, 4, 4] } });
    const lit = await radianceWith([lake]);
    stage.addBox([5, 5, 4], [2, 0.1, 2], 0.5);
    const shaded = await radianceWith([lake]);
    const shareAt = (point) => pixel(shaded, ...onScreen(point))[0] / pixel(lit, ...onScreen(point))[0];
    expect(shareAt([2, 1, 2])).toBeLessThan(0.9);
    for (const point of [
      [-2, 1, 2],
      [2, 1, -3],
      [2, 1, 5],
    ])
      expect(shareAt(point)).toBeCloseTo(1, 2);
  });

  test.each(stage.transparentKinds)("%s shows under water by Beer's law, and over it as it is", async (kind) => {
    const absorption = [0.5, 0.2, 0.3];
    stage.look([0, 10, 0.1], [0, 0, 0]);
    stage.addBox([0, -9, 0], [60, 1, 60], 0);
    const waterAt = (level) => [at([0, level, 0], { water: { ...calm, absorption } })];
    const radiances = async () => {
      const found = [];
      for (const entities of [[], waterAt(0), waterAt(-4)]) found.push(pixel(await radianceWith(entities)));
      return found;
    };
    const without = await radiances();
    stage.addBlue([0, -2, 0], kind);
    const [dry, under, over] = await radiances();
    const blue = dry[2] - without[0][2];
    expect(blue).toBeGreaterThan(0.1);
    const passed = blue * (1 - reflectance(0.1)) * Math.exp(-2 * absorption[2]);
    expect(errorOf([under[0], under[2]], [without[1][0], without[1][2] + passed])).toBeLessThan(0.02);
    expect(errorOf([over[2]], [blue + (over[0] / without[2][0]) * without[2][2]])).toBeLessThan(0.02);
  });

  test.each(['background', 'sky, turned as the engine turns it'])("water mirrors the engine's %s", async (kind) => {
    if (kind !== 'background') stage.addSky(1);
    const [from, rise] = [[0, 4, 0], 6 * Math.sqrt(3)];
    for (const [x, z] of [
      [6, 0],
      [0, -6],
    ]) {
      stage.look(from, [x, 4 + rise, z]);
      const upward = pixel(await radianceWith([]), 30, 19);
      await effects.finish();
      stage.look(from, [x, 4 - rise, z]);
      const mirrored = pixel(
        await radianceWith([{ water: { ...calm, absorption: [9, 9, 9], roughness: 0.01 } }]),
        30,
        20,
      );
      expect(
        errorOf(
          mirrored,
          upward.map((value) => value * reflectance(30)),
        ),
      ).toBeLessThan(0.05);
    }
  });

  describe('an attached mesh', () => {
    test('lies on its entity, under a turned parent, and is hidden without it', async () => {
      const bare = await radianceWith([]);
      const rod = stage.addBox([0, 0, 0], [8, 0.8, 0.8], 0, { isInTurnedParent: true });
      effects.attach(rod, 'rod');
      // A twelfth of a turn about Z.
      const rotation = [0, 0, Math.sin(Math.PI / 12), Math.cos(Math.PI / 12)];
      const covered = changedPlaces(
        await radianceWith([{ name: 'rod', transform: { position: [1, 2, 0], rotation } }]),
        bare,
      );
      expect(covered).toContainEqual(onScreen([1 + 3 * Math.cos(Math.PI / 6), 3.5, 0]).map(Math.floor));
      expect(covered).not.toContainEqual(onScreen([1 + 3 * Math.cos(Math.PI / 6), 0.5, 0]).map(Math.floor));
      expect((await radianceWith([])).data).toEqual(bare.data);
      effects.detach(rod);
      expect(() => effects.attach(7, 1)).toThrow(/object is 7; it must be a/);
    });
  });

  checkShapes(stage);
}

/** `attachShape`, for any stage. */
export function checkShapes(stage) {
  const { effects, onScreen, radiance: radianceWith } = stage;

  test('shows a terrain with its crater, and without it again after a rewind', async () => {
    const world = await createWorld();
    const ground = world.spawn(flatTerrain(16, 32));
    stage.look([0, 9, 4], [0, 0, 0]);
    const model = stage.addBox([0, -0.5, 0], [60, 1, 60], 0.5);
    const flat = pixel(await radianceWith(still([])));
    effects.attachShape(model, ground);
    effects.configure({ scorchMarks: false });
    const before = await radianceWith(world.snapshot());
    expect(errorOf(pixel(before), flat)).toBeLessThan(0.01);
    const start = world.checkpoint();
    const blast = world.spawn({ transform: { position: [2, 0, 1] }, explosion: { chargeMass: 20, crater: true } });
    world.step(2);
    world.remove(blast);
    expect(Math.min(...terrainHeights(world, ground).heights)).toBeLessThan(-0.3);
    const dug = changedPlaces(await radianceWith(world.snapshot()), before);
    expect(Math.hypot(...centroid(dug).map((middle, axis) => middle - onScreen([2, 0, 1])[axis]))).toBeLessThan(3);
    world.restore(start);
    expect((await radianceWith(world.snapshot())).data).toEqual(before.data);
    effects.detach(model);
    world.dispose();
  });

  test('shows a broken wall and its fragments where rays meet them, and whole again after a rewind', async () => {
    const world = await createWorld({ gravity: [0, 0, 0] });
    const solid = { shape: { kind: 'box', halfExtents: [2, 2, 0.1] }, breakable: { pieceSize: 0.8 } };
    const wall = world.spawn({ transform: { position: [0, 2, 0], scale: [2, 1, 1] }, ...solid });
    const eye = [0, 2, 9];
    stage.look(eye, [0, 2, 0]);
    const empty = await radianceWith(still([]));
    const model = stage.addBox([0, 0, 0], [8, 4, 0.2], 0.05);
    effects.attachShape(model, wall);
    effects.configure({ scorchMarks: false });
    const whole = await radianceWith(world.snapshot());
    const start = world.checkpoint();
    const blast = world.spawn({ transform: { position: [1.5, 2, 1] }, explosion: { chargeMass: 30 } });
    world.step(2);
    world.remove(blast);
    expect(world.query('fragment').length).toBeGreaterThan(3);
    for (const id of world.query('fragment')) {
      const [x, y] = world.get(id, 'transform').position;
      world.set(id, { transform: { position: [x + 1, y + 2, -1] } });
    }
    world.step();
    // The dust of the break would cover pixels too.
    for (const id of world.query('effect')) world.remove(id);
    const broken = await radianceWith(world.snapshot());
    const covered = new Set(changedPlaces(broken, empty, 0.005).map(String));
    const isMet = (x, y) => {
      const [near, far] = [onScreen([0, 2, 0]), onScreen([1, 3, 0])];
      const target = [(x - near[0]) / (far[0] - near[0]), (y - near[1]) / (far[1] - near[1]), -eye[2]];
      return raycast(world, eye, target) !== undefined;
    };
    // A pixel is judged only if rays through all its corners and its middle agree.
    const judged = places(broken).flatMap(([x, y]) => {
      const met = [
        [0, 0],
        [1, 0],
        [0, 1],
        [1, 1],
        [0.5, 0.5],
      ].map(([across, down]) => isMet(x + across, y + down));
      return new Set(met).size === 1 ? [{ place: [x, y], isSolid: met[0] }] : [];
    });
    const wrongIn = (cover) => judged.filter(({ place, isSolid }) => cover.has(String(place)) !== isSolid).length;
    const control = wrongIn(new Set(changedPlaces(whole, empty, 0.005).map(String)));
    expect(control).toBeGreaterThan(60);
    expect(wrongIn(covered)).toBeLessThan(0.05 * control);
    world.restore(start);
    expect((await radianceWith(world.snapshot())).data).toEqual(whole.data);
    effects.detach(model);
    world.dispose();
  });
}
