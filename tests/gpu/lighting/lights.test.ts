import { math } from 'reprise';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { modelWorld, patch, shell, surfacesOf } from '../bounce/rooms.ts';
import { brightest } from '../bounce/views.ts';
import { at, blackSky, box, floor, matt, meanColor, pixel, sharedRenderer, still } from '../pictures.ts';

const { quat, vec3 } = math;
const { renderer, hdr } = await sharedRenderer({ width: 64, height: 64, ambientOcclusion: false });
const white = matt([1, 1, 1]);
const night = [blackSky, floor(white)];
const lamp = (position, more) => at(position, { light: { intensity: 10, range: 1000, ...more } });
const groundAt = async (scene, x, z) => meanColor(await hdr(scene, patch([x, 0, z], [0, 1, 0], 0.02)))[0];
/** The radiance of the white ground under a lamp at this offset from it. */
const inverseSquare = (offset) => (10 * offset[1]) / vec3.length(offset) ** 3 / Math.PI;

/** Walls and a roof of 5 cm round 6 × 3 × 6 m, on the ground. With a door, the wall at +Z stops short of x = 2. */
function hut(heading = 0, hasDoor = false) {
  const turn = quat.fromAxisAngle([0, 1, 0], heading);
  const slabs = shell([0, 1.5, 0], [3, 1.5, 3], 0.05, [1, 1, 1]).toSpliced(2, 1);
  if (hasDoor) slabs[4] = box([-0.5, 1.5, 3.025], [2.5, 1.5, 0.025], white);
  return slabs.map((slab) => ({
    ...slab,
    transform: { position: quat.rotate(turn, slab.transform.position), rotation: turn },
  }));
}

/** A radiance that is black in any picture. The walls inside have about 1. */
const unseen = 1e-5;
const outside = [
  { position: [0, 20, 0], target: [0, 0, 0], orthoHeight: 11 },
  { position: [7, 2, 8], target: [0, 1, 0] },
  { position: [-8, 1, -6], target: [0, 1, 0] },
];
async function brightestOutside(scene, sees) {
  let most = 0;
  for (const camera of outside) most = Math.max(most, brightest(await hdr(scene, camera, sees)));
  return most;
}

describe('the shadow of a light', () => {
  test.each([8, 0])('is where similar triangles put it, with %d sharp ones', async (sharpLightShadows) => {
    renderer.configure({ sharpLightShadows, shadowResolution: 2048 });
    // The slab's edge is 0.5 m out and half way down, so its shadow's is 1 m out.
    const scene = [...night, lamp([0, 4, 0]), box([0, 2, 0], [0.5, 0.01, 0.5], white)];
    const blur = sharpLightShadows ? 0.07 : 0.25;
    expect(await groundAt(scene, 1 - blur, 0)).toBe(0);
    expect((await groundAt(scene, 1 + blur, 0)) / inverseSquare([1 + blur, 4, 0])).toBeCloseTo(1, 2);
    expect(await groundAt(scene.with(2, lamp([0, 4, 0], { castsShadow: false })), 0, 0)).toBeGreaterThan(0.19);
  });

  test('leaves no speckle on what the light sees, curved or in a corner', async () => {
    const ball = at([1, 1, -1], { shape: { kind: 'sphere', radius: 0.8 }, material: white });
    const camera = { position: [-2, 1.5, 2], target: [1, 1, -1], fov: 100 };
    const lit = (castsShadow) => hdr([...night, ...hut(0.3), ball, lamp(camera.position, { castsShadow })], camera);
    renderer.configure({ shadowResolution: 2048 });
    const [shadowed, plain] = [await lit(true), await lit(false)];
    // Only the texels along the ball's outline may darken anything.
    expect(shadowed.data.filter((value, index) => value < 0.98 * plain.data[index]).length / 3).toBeLessThan(60);
  });

  test.each([
    ['a bulb', { kind: 'sphere', radius: 0.1 }],
    ['a crate', { kind: 'box', halfExtents: [1, 1, 1] }],
  ])('is not cast by %s that it is inside', async (_, shape) => {
    expect((await groundAt([...night, { ...lamp([0, 3, 0]), shape }], 0, 0)) / inverseSquare([0, 3, 0])).toBeCloseTo(
      1,
      2,
    );
  });

  test('is cast by terrain that is out of view', async () => {
    const ridge = (height) => ({
      shape: {
        kind: 'terrain',
        size: [128, 8],
        heights: [0, 1].map(() => Array.from({ length: 129 }, (_, x) => (x === 24 ? height : 0))),
      },
      material: white,
    });
    const lit = (height) => groundAt([blackSky, ridge(height), lamp([-50, 2, 0])], 0.5, 0);
    expect(await lit(0)).toBeGreaterThan(0);
    expect(await lit(4)).toBe(0);
  });
});

describe('a sealed hut with 5 cm walls', () => {
  const random = seedrandom.alea('huts');
  const inside = (turn) => quat.rotate(turn, [5.9 * random() - 2.95, 0.05 + 2.9 * random(), 5.9 * random() - 2.95]);

  test.each([0, 0.1, 0.6, Math.PI / 4, 2])('keeps in the light of 24 lamps at a heading of %d', async (heading) => {
    const lamps = Array.from({ length: 24 }, () => lamp(inside(quat.fromAxisAngle([0, 1, 0], heading))));
    expect(await brightestOutside([...night, ...hut(heading), ...lamps])).toBeLessThan(unseen);
    expect(renderer.diagnostics.counts.lightShadowMaps).toBe(24);
    expect(await brightestOutside([...night, ...hut(heading, true), ...lamps])).toBeGreaterThan(0.1);
  });

  test('and of lamps that lie on its floor, a wall and its ceiling', async () => {
    expect(
      await brightestOutside([...night, ...hut(), lamp([1, 0, 1]), lamp([3, 1, 0]), lamp([0, 3, 0])]),
    ).toBeLessThan(unseen);
  });

  test('also when it is a model', async () => {
    const world = await modelWorld(surfacesOf(hut(0.4)), [...night, lamp([1, 0.5, -1])]);
    expect(await brightestOutside(world)).toBeLessThan(unseen);
    world.dispose();
  });

  test.each([
    ['a flash that would rise through its roof', { explosion: { chargeMass: 20, burst: 'ground', startTime: -1 } }],
    ['a stylised flash', { explosion: { chargeMass: 20, style: 'stylized', startTime: -0.3 } }],
    ['a fire taller than it', { fire: { size: 5, startTime: -5 } }],
  ])('keeps in the light of %s, which comes out by a door', async (_, effect) => {
    const scene = (hasDoor) => [...night, ...hut(0.5, hasDoor), at([0, 0.5, 0], effect)];
    expect(await brightestOutside(scene(false), { smoke: false })).toBeLessThan(unseen);
    expect(await brightestOutside(scene(true), { smoke: false })).toBeGreaterThan(0.02);
  });

  const cloud = { explosion: { burst: 'air', startTime: -3, smokeColor: [1, 1, 1], flameColor: [0, 0, 0] } };
  test.each([
    ['water', [at([0, 0.2, 7], { water: { preset: 'pool', halfExtents: [3, 3] } })]],
    ['particles', [at([0, 0.3, 7], { effect: { preset: 'steam', startTime: -3 } })]],
    ['smoke', [at([0, 0, 7], cloud)]],
  ])('keeps its light off %s outside', async (_, things) => {
    const camera = { position: [0, 2, 14], target: [0, 1.5, 7], fov: 70 };
    const lit = (more) => hdr([blackSky, ...hut(), ...things, ...more], camera);
    const unlit = brightest(await lit([]));
    expect(brightest(await lit([lamp([0, 2, 0], { intensity: 100 })]))).toBe(unlit);
    expect(brightest(await lit([lamp([0, 2, 0], { intensity: 100, castsShadow: false })]))).toBeGreaterThan(
      unlit + 0.01,
    );
  });

  test('a flash lights smoke that has cooled, and smoke under a roof is out of the sun', async () => {
    const camera = { position: [0, 3, 12], target: [0, 3, 0] };
    const smoke = [blackSky, at([0, 0, 0], cloud)];
    const mean = async (more) => meanColor(await hdr(still([...smoke, ...more]), camera))[0];
    const dark = await mean([]);
    expect(await mean([at([0, 2, 14], { explosion: { burst: 'air', startTime: -0.05 } })])).toBeGreaterThan(
      dark + 1e-3,
    );
    const sun = { sun: { direction: [0, 1, 0.2] } };
    const sunlit = (await mean([sun])) - dark;
    expect((await mean([sun, box([0, 30, 6], [20, 0.1, 20], white)])) - dark).toBeLessThan(0.01 * sunlit);
    expect(sunlit).toBeGreaterThan(0.005);
  });
});

describe('a spot light', () => {
  const cone = { innerAngleRadians: 0.3, outerAngleRadians: 0.6 };

  test.each([0, 0.29, 0.45, 0.61])("follows glTF's formula at %d radians from its axis", async (angle) => {
    const x = 4 * Math.tan(angle);
    const share = math.clamp((Math.cos(angle) - Math.cos(0.6)) / (Math.cos(0.3) - Math.cos(0.6)), 0, 1) ** 2;
    const found = await groundAt([...night, lamp([0, 4, 0], { ...cone, direction: [0, -2, 0] })], x, 0);
    expect(found / inverseSquare([x, 4, 0])).toBeCloseTo(share, 2);
  });

  test('turns with its entity, and casts a shadow', async () => {
    const spot = {
      transform: { position: [0, 4, 0], rotation: quat.fromAxisAngle([1, 0, 0], -Math.PI / 2) },
      light: cone,
    };
    const picture = await hdr(
      [...night, spot, box([0, 2, 0], [0.2, 0.01, 0.2], white)],
      patch([0, 0, 0], [0, 1, 0], 8),
    );
    expect([0, 8, 28].map((aside) => pixel(picture, 32 + aside, 32)[0] > 0)).toEqual([false, true, false]);
  });
});
