import { defineEffect, loadScene, sampleWater } from 'reprise';
import { describe, expect, test } from 'vitest';
import { terrace } from '../../systems/flow/scenes.ts';
import {
  at,
  box,
  centroid,
  difference,
  floor,
  glowing,
  matt,
  mean,
  meanColor,
  pixel,
  places,
  placesWhere,
  sharedRenderer,
  whiteSky,
} from '../pictures.ts';
import { above, calm, pointsOf } from './waters.ts';

const { renderer, color, hdr, depth, ids, normals } = await sharedRenderer();

describe('flowing water', () => {
  const rectangle = { shape: 'rectangle', halfExtents: [6, 4], depth: 1 };
  const flowing = (flow, look = calm, ...others) =>
    loadScene({ entities: [{ name: 'flow', ...look(rectangle), flow }, ...others] }, { physics: false });
  const step = (left, right) => ({ level: [[left, right]] });

  test('is drawn where it is sampled, and a rewind draws it as it was', async () => {
    const world = await flowing({ cellSize: 0.1, edges: 'closed', initial: step(0, -0.7) }, calm, floor(undefined, -1));
    world.step(30);
    const early = await color(world, above);
    const seen = await depth(world, above);
    for (const [x, y] of places(seen).filter(([, row]) => row % 9 === 1))
      expect(
        Math.abs(6 - pixel(seen, x, y) - sampleWater(world, [(x - 47.5) / 8, (y - 31.5) / 8]).height),
      ).toBeLessThan(0.01);
    expect(pixel(seen, 52, 32) - pixel(seen, 4, 32)).toBeGreaterThan(0.2);
    world.step(40);
    expect((await color(world, above)).data).not.toEqual(early.data);
    world.seek(30);
    expect((await color(world, above)).data).toEqual(early.data);
    expect(renderer.diagnostics.water.flowBodies).toBe(1);
  });

  test('is moved by its waves, where it is sampled', async () => {
    const waves = [{ wavelength: 3, amplitude: 0.08, steepness: 0.2 }];
    const world = await flowing({ edges: 'closed' }, (more) => calm({ ...more, waves }));
    world.step(10);
    const camera = { position: [0, 3, 2], target: [0, 0, 0] };
    const points = pointsOf(await depth(world, camera), camera, 4.5);
    expect(Math.max(...points.map(([, y]) => y))).toBeGreaterThan(0.07);
    expect(Math.max(...points.map(([x, y, z]) => Math.abs(sampleWater(world, [x, z]).height - y)))).toBeLessThan(0.01);
  });

  test('falls as a white sheet along its parabola, with no surface down the cliff', async () => {
    renderer.configure({ sparks: false });
    const backdrop = box([0, 0, -6], [30, 30, 0.1], glowing([0, 0, 0]));
    const world = await loadScene({ entities: [whiteSky, backdrop, ...terrace(3, 0.4)] }, { physics: false });
    world.step(420);
    const camera = { position: [1, 1.5, 5], target: [1, 1.5, 0], orthoHeight: 2 };
    const picture = await hdr(world, camera);
    const { depth: deep, velocity } = sampleWater(world, [-0.5, 0]);
    const reach = (velocity[0] + (9.81 * deep) / (2 * velocity[0])) * Math.sqrt((2 * 1.5) / 9.81);
    const [x] = centroid(
      placesWhere(picture, ([red], [column, row]) => red > 0.4 && column > 18 && Math.abs(row - 32) < 3),
    );
    expect(Math.abs((1 + (x - 48) / 32) / reach - 1)).toBeLessThan(0.15);
    const facing = { position: [3, 1.5, 0], target: [0, 1.5, 0], orthoHeight: 0.5 };
    expect(placesWhere(await ids(world, facing), (id) => id === world.find('water'))).toEqual([]);
  });

  test('a fall hides a glow behind it, and not one in front', async () => {
    renderer.configure({ sparks: false, flashLight: false });
    const world = await loadScene({ entities: [whiteSky, ...terrace(3, 0.4)] }, { physics: false });
    world.step(420);
    const camera = { position: [4, 1.2, 0], target: [0, 1.2, 0], orthoHeight: 0.3 };
    const without = meanColor(await hdr(world, camera));
    const glow = { look: 'solid', size: 1, burst: 1, lifetime: 9, color: [4, 0, 0], softness: 0, name: 'glow' };
    const added = [];
    for (const x of [3, 0.2]) {
      const id = world.spawn(at([x, 1.2, 0], { effect: { src: defineEffect({ layers: [glow] }) } }));
      world.step();
      const seen = meanColor(await hdr(world, camera));
      added.push(seen[0] - seen[1] - (without[0] - without[1]));
      world.remove(id);
    }
    expect(added[0]).toBeCloseTo(4, 1);
    expect(added[1]).toBeLessThan(0.5 * added[0]);
  });

  test('at rest it has the optics of any other water, from above and below', async () => {
    const stage = [whiteSky, { sun: {} }, floor(matt([0.5, 0.5, 0.5]), -1)];
    const world = await flowing({ edges: 'closed' }, calm, ...stage);
    for (const camera of [
      { position: [0, 3, 3], target: [0, 0, 0], fov: 30 },
      { position: [0, -0.5, 0], target: [1, -0.2, 0] },
    ])
      expect(difference(await hdr(world, camera), await hdr([calm(rectangle), ...stage], camera))).toBeLessThan(0.005);
  });

  test('a slanted shoreline is straight, though the cells are eight pixels wide', async () => {
    const beach = {
      shape: {
        kind: 'terrain',
        size: [12, 8],
        heights: [
          [-0.8, 0.4],
          [-0.4, 0.8],
        ],
      },
    };
    const world = await flowing({ cellSize: 1, edges: 'closed' }, calm, beach);
    world.step(5);
    const seen = await ids(world, above);
    // The ground is 0.1 x + 0.05 z.
    const wrong = placesWhere(seen, (id, [x, y]) => (id === world.find('flow')) !== x - 47.5 + 0.5 * (y - 31.5) < 0);
    expect(wrong.filter(([x, y]) => Math.abs(x - 47.5 + 0.5 * (y - 31.5)) > 1 && y > 3 && y < 60)).toEqual([]);
  });

  test('ripples drift with the current', async () => {
    renderer.resize(192, 32);
    const view = { ...above, orthoHeight: 0.5 };
    const shiftIn = async (velocityX) => {
      const world = await flowing({ manningRoughness: 0, initial: { velocityX } }, (more) =>
        calm({ ...more, rippleStrength: 1, rippleScale: 20, rippleDirection: [0, 1] }),
      );
      const slopes = async () => {
        const { data } = await normals(world, view);
        return places({ width: 191, height: 32 }).map(
          ([x, y]) => data[(y * 192 + x + 1) * 3] - data[(y * 192 + x) * 3],
        );
      };
      const before = await slopes();
      world.step(2);
      const after = await slopes();
      const likeness = (shift) => mean(before.slice(20, -20).map((value, index) => value * after[index + 20 + shift]));
      return Array.from({ length: 21 }, (_, index) => index - 10).reduce((best, shift) =>
        likeness(shift) > likeness(best) ? shift : best,
      );
    };
    // Two ticks at 1.875 m/s are four pixels.
    expect([await shiftIn(1.875), await shiftIn(-1.875)]).toEqual([4, -4]);
  });

  test('it is white behind a bore, clear where it only runs fast, and leaves the ground dark', async () => {
    const foamy = async (maxX) => {
      const world = await flowing(
        { manningRoughness: 0, edges: { maxX }, initial: { level: -0.85, velocityX: 4 } },
        (more) => calm({ ...more, foamColor: [1, 0, 0] }),
        whiteSky,
        floor(matt([0, 0, 0]), -1),
      );
      world.step(40);
      return meanColor(await hdr(world, { position: [5.5, 6, 0], target: [5.5, 0, 0], orthoHeight: 0.5 }))[0];
    };
    expect(await foamy('open')).toBeLessThan(0.03);
    expect(await foamy('closed')).toBeGreaterThan(0.15);

    const drain = { position: [0, 0], radius: 20, flowRate: -200 };
    const world = await flowing(
      { edges: 'closed', initial: step(-0.95, -2), sources: [drain] },
      calm,
      whiteSky,
      floor(matt([0.5, 0.5, 0.5]), -1),
    );
    world.step(30);
    const dried = await hdr(world, above);
    expect(sampleWater(world, [-3, 0]).wet).toBe(false);
    expect(pixel(dried, 24, 32)[0] / pixel(dried, 80, 32)[0]).toBeLessThan(0.7);
  });
});
