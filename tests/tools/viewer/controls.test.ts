import { loadScene, math, worldPose } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { describe, expect, test } from 'vitest';
import { Orbit } from '../../../tools/viewer/orbit.ts';
import { ResolutionGovernor } from '../../../tools/viewer/resolution.ts';
import { actions } from '../../../tools/viewer/simulation/actions.ts';
import { yard } from '../fixtures.ts';

const { vec3 } = math;
const near = (point, digits = 6) => point.map((value) => expect.closeTo(value, digits));

describe('orbit', () => {
  test('starts where the camera is, with a target or a rotation', () => {
    const camera = { position: [3, 4, -12], target: [1, 0, 2], fov: 30 };
    expect(new Orbit(camera, 5).camera).toMatchObject({
      ...camera,
      position: near([3, 4, -12]),
      target: near([1, 0, 2]),
    });
    const turnedLeft = { position: [0, 1, 0], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] };
    expect(new Orbit(turnedLeft, 5).camera).toMatchObject({ position: near([0, 1, 0]), target: near([-5, 1, 0]) });
  });

  test('turns and zooms about its target, and never goes over the top', () => {
    const orbit = new Orbit({ position: [0, 0, 10], target: [0, 0, 0] }, 1);
    orbit.rotate(0.5, 0);
    orbit.zoom(0.5);
    expect(orbit.camera.position).toEqual(near([-5, 0, 0]));
    orbit.rotate(0, 3);
    expect(orbit.camera.position[0]).toBeLessThan(0);
  });

  test.each([{ fov: 70 }, { orthoHeight: 8 }])('panning keeps the target under the pointer with %o', (lens) => {
    const orbit = new Orbit({ position: [3, 4, 12], target: [0, 0, 0], ...lens }, 1);
    orbit.pan(0.2, -0.1);
    const { origin, direction } = cameraRay(orbit.camera, 200, 100, 120, 40);
    expect(vec3.length(vec3.cross(origin, direction))).toBeLessThan(1e-4);
  });
});

describe('resolution', () => {
  function scalesUnder(governor, cost) {
    return Array.from({ length: 200 }, (_, frame) => {
      governor.record(cost(governor.scale ** 2, frame));
      return governor.scale;
    });
  }

  test.each([
    ['fast', (pixels) => 5 * pixels, 1],
    ['fast but for a hitch', (pixels, frame) => (frame % 50 ? 5 * pixels : 900), 1],
    ['slow', (pixels) => 30 * pixels, 0.71],
    ['slow at any size', (pixels) => 25 + 10 * pixels, 0.5],
    ['software', (pixels) => 200 + 5000 * pixels, 0.125],
  ])('settles for an adapter that is %s', (_, cost, scale) => {
    expect(new Set(scalesUnder(new ResolutionGovernor(false), cost).slice(40))).toEqual(new Set([scale]));
  });

  test('starts low when told to, rises when frames are cheap, and is sharper for a still picture', () => {
    const governor = new ResolutionGovernor(true);
    expect(governor.scale).toBe(0.125);
    scalesUnder(governor, (pixels) => 3600 * pixels);
    expect([governor.scale, governor.stillScale]).toEqual([0.125, 0.5]);
    expect(scalesUnder(governor, (pixels) => 5 * pixels).at(-1)).toBe(1);
  });
});

describe('a click', () => {
  const towards = (point) => ({ origin: [4, 6, 12], direction: vec3.normalize(vec3.subtract(point, [4, 6, 12])) });
  const spot = [6, 0, -3];
  const usual = (name) => actions[name].sizes[actions[name].defaultSize];
  const open = () => loadScene({ entities: yard.entities });

  test('sets off a ground burst there, and nothing in the sky', async () => {
    const world = await open();
    const id = world.spawn(usual('charge')(world, towards(spot)));
    expect(world.get(id, 'explosion')).toMatchObject({ chargeMass: 2, burst: 'ground' });
    expect(vec3.distance(worldPose(world, id).position, spot)).toBeLessThan(0.2);
    expect(usual('charge')(world, towards([0, 50, 0]))).toBeUndefined();
  });

  test('on water acts on its surface, and beside it on the ground', async () => {
    const pool = { transform: { position: [6, 1, -3] }, water: { shape: 'rectangle', halfExtents: [3, 3], depth: 1 } };
    const world = await loadScene({ entities: [...yard.entities, pool] });
    const place = (point) => usual('fire')(world, towards(point)).transform.position;
    expect([place([6, 1, -3]), place([-5, 0, 2])]).toEqual([near([6, 1, -3], 4), near([-5, 0, 2], 4)]);
  });

  test.each(Object.keys(actions.gun.sizes))('lands a %s there', async (size) => {
    const world = await open();
    world.spawn(actions.gun.sizes[size](world, towards(spot)));
    const events = Array.from({ length: 30 }, () => world.step() ?? world.events).flat();
    expect(vec3.distance(events.find(({ type }) => type === 'hit').position, spot)).toBeLessThan(0.1);
    expect(events.some(({ type }) => type === 'explosion')).toBe(!size.endsWith('bullet'));
  });

  test('drops a crate that comes to rest, and lights a fire that rides on it', async () => {
    const world = await open();
    const crate = world.spawn(usual('crate')(world, towards(spot)));
    world.step(300);
    const { position } = worldPose(world, crate);
    expect(position[1]).toBeCloseTo(0.5, 1);

    const fire = world.spawn(usual('fire')(world, towards(position)));
    const lit = worldPose(world, fire).position;
    expect(vec3.distance(lit, position)).toBeLessThan(Math.sqrt(3) / 2);
    world.set(crate, { transform: { position: vec3.add(position, [10, 0, 0]) } });
    expect(worldPose(world, fire).position).toEqual(near(vec3.add(lit, [10, 0, 0])));
  });
});

test('flying goes the way that the camera looks, and looking round leaves it where it is', () => {
  const orbit = new Orbit({ position: [0, 3, 4], target: [0, 0, 0] }, 20);
  const near = (values) => values.map((value) => expect.closeTo(value, 9));
  orbit.fly(0.2, 0, 1);
  expect(orbit.camera.position).toEqual(near([1, 0, 0]));
  orbit.look(0.5, 0);
  expect(orbit.camera).toMatchObject({ position: near([1, 0, 0]), target: near([5, -3, 0]) });
});
