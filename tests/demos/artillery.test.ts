import { math, sampleWater, worldPose } from 'reprise';
import { afterAll, expect, test } from 'vitest';
import { battleOf } from '../../demos/artillery/components.ts';
import { flightTime } from '../../demos/artillery/gun.ts';
import { gunnerView } from '../../demos/artillery/level.ts';
import { Match } from '../../demos/artillery/match.ts';
import { createBattlefield } from '../../demos/artillery/rules.ts';
import { sightedPoint } from '../../demos/artillery/sight.ts';
import { framed, pointOnScreen } from '../../demos/page/framing.ts';

// One game, played through the controls that the page has. Each test begins where the last ended.

const { vec3 } = math;
const world = await createBattlefield('demos/scenes');
const match = new Match(world);
const start = world.hash();
afterAll(() => world.dispose());

const placeOf = (name) => worldPose(world, world.find(name)).position;
const wind = () => world.get(world.find('battle'), 'air').wind;
const isStanding = (name) => world.has(world.find(name), 'target');
const idle = { aim: [0, 1, 0], fire: false, rewind: false };
const kills = [];

/** Plays on for some seconds of the world's time, and skips replays. */
function play(seconds, controls = {}) {
  const end = world.tick + Math.round(seconds * 60);
  for (let given = { ...idle, ...controls }; world.tick < end; given = { ...given, fire: false }) {
    kills.push(...match.update(0.1, given).kills);
    if (match.mode === 'replay') match.update(0, { ...idle, fire: true });
  }
}

/** Where the gun is laid when the sight is put over a point. The sight cannot leave the window. */
function sighted(point, size) {
  const sight = pointOnScreen(framed(gunnerView, size), size, point);
  return sightedPoint(
    world,
    size,
    sight.map((share) => math.clamp(share, 0, 1)),
  );
}

/** A telephone held upright. Every shot of the winning game is aimed through it. */
const narrowWindow = [360, 800];

/** Leads a boat, and allows a fifth of a metre for each m/s of wind. */
function shootAt(point, velocity = [0, 0, 0]) {
  const lead = vec3.multiply(velocity, [flightTime, 0, flightTime]);
  play(1.6, { aim: sighted(vec3.addScaled(vec3.add(point, lead), wind(), -0.2), narrowWindow), fire: true });
}

function shoot(name) {
  shootAt(placeOf(name), world.get(world.find(name), 'body')?.velocity);
}

test('the sight finds the lake behind the dam, not its bed', () => {
  expect(vec3.distance(sighted([2, 4.2, -22], [1600, 900]), [2, 4.2, -22])).toBeLessThan(1);
});

test('a narrow window shows every target, where the wide view would cut some off', () => {
  const isShown = (camera) => (id) =>
    pointOnScreen(camera, narrowWindow, worldPose(world, id).position).every((share) => share > 0.05 && share < 0.95);
  expect(world.query('target').every(isShown(framed(gunnerView, narrowWindow)))).toBe(true);
  expect(world.query('target').every(isShown(gunnerView))).toBe(false);
});

test('a shell lands downwind of the sight, the gun must reload, and the wind then shifts', () => {
  const aim = placeOf('fuel dump 1');
  const drum = placeOf('drum 1.1');
  play(0.5, { aim, fire: true });
  play(0.5, { aim, fire: true });
  expect(vec3.distance(placeOf('drum 1.1'), drum)).toBeLessThan(0.001);
  expect(battleOf(world).shells).toBe(7);
  while (match.mode === 'live' && world.time < 5) kills.push(...match.update(0.1, idle).kills);
  const [east, , south] = vec3.subtract(worldPose(world, world.query('explosion')[0]).position, aim);
  // Drag of k·v·w across the path, with k = 0.0032/m, v near 12 m/s and w = 3 m/s, moves it 0.33 m in 2.4 s.
  expect(east).toBeGreaterThan(0.2);
  expect(Math.hypot(east, south)).toBeLessThan(0.8);
  expect(vec3.distance(placeOf('drum 1.1'), drum)).toBeGreaterThan(1);
  expect(wind()).not.toEqual([3, 0, 0]);
  expect(kills).toMatchObject([{ label: 'Fuel dump', cause: 'shelled', worth: 100 }]);
});

test('the kill is shown again, slowly and from elsewhere, and that changes nothing', () => {
  const [hash, tick] = [world.hash(), world.tick];
  expect(match.update(0, idle)).toMatchObject({ mode: 'replay', camera: expect.not.objectContaining(gunnerView) });
  expect(battleOf(world).score).toBe(0);
  const shown = tick - world.tick;
  let frames = 0;
  for (; match.mode === 'replay'; frames++) expect(match.update(0.1, idle).kills).toEqual([]);
  expect(frames * 6).toBeGreaterThan(2 * shown);
  expect([world.hash(), world.tick, battleOf(world).score]).toEqual([hash, tick, 100]);
});

test('rewinding takes back the shell, the crater and the score, and the shot is not fired again', () => {
  for (let frame = 0; frame < 12; frame++) match.update(0.1, { ...idle, rewind: true });
  expect(world.hash()).toBe(start);
  kills.length = 0;
  play(0.3);
  expect(battleOf(world)).toMatchObject({ score: 0, shells: 8 });
});

test('in a narrow window, shells clear all but the tanks, and breaching the dam drowns those', () => {
  for (const name of ['boat 1', 'fuel dump 1', 'boat 2', 'fuel dump 2', 'boat 3']) shoot(name);
  // A spare shell, straight at a tank, while the last boat's comes down.
  shoot('tank 2');
  for (const name of ['boat 1', 'boat 2', 'boat 3'].filter(isStanding)) shoot(name);
  expect(sampleWater(world, [0, 0]).wet).toBe(false);
  shootAt([0, 1.3, -9.4]);
  expect(['tank 1', 'tank 2'].every(isStanding)).toBe(true);
  while (battleOf(world).outcome === 'open' && world.time < 25) play(0.2);

  const { score, shells, outcome } = battleOf(world);
  expect(kills.map(({ label, cause }) => `${label} ${cause}`).sort()).toEqual([
    ...Array(3).fill('Boat shelled'),
    ...Array(2).fill('Fuel dump shelled'),
    ...Array(2).fill('Tank flooded'),
  ]);
  expect([outcome, score]).toEqual(['won', 3 * 150 + 2 * 100 + 2 * 250 + shells * 100]);
});

test('a new game starts as the first did, and is lost when the shells are long gone', () => {
  match.restart();
  expect(world.hash()).toBe(start);
  world.set(world.find('battle'), { battle: { shells: 0, lastShot: -13.85 } });
  play(0.1, { fire: true });
  expect([battleOf(world).outcome, world.query('projectile')]).toEqual(['open', []]);
  play(0.1);
  expect(battleOf(world).outcome).toBe('lost');
});
