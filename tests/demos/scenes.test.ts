import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { loadScene, readCamera, sampleWater } from 'reprise';
import { loadSceneFile } from 'reprise/node';
import { expect, test } from 'vitest';
import { crew, withoutScript } from '../../demos/examples/tank.ts';

test.each(readdirSync('demos/scenes').filter((name) => name.endsWith('.json')))(
  '%s has a camera, and rewinds',
  async (name) => {
    const world = await loadSceneFile(`demos/scenes/${name}`);
    expect(readCamera(world).position).toHaveLength(3);
    // The town is for a GPU.
    const ticks = name === 'town.json' ? 2 : 40;
    world.step(ticks);
    const hash = world.hash();
    world.step(ticks);
    world.seek(ticks);
    expect(world.hash()).toBe(hash);
    world.dispose();
  },
);

test('in the showcase, the shell lets out a flood that carries the stores off and puts out the fires', async () => {
  const world = await loadSceneFile('demos/scenes/dam.json');
  const [drum, fires] = [world.find('drum 1'), [world.find('fire 1'), world.find('fire 2')]];
  const downstream = () => world.get(drum, 'transform').position[2];
  world.step(90);
  const start = downstream();
  expect(sampleWater(world, [0, -5]).wet).toBe(false);
  world.step(20);
  const opened = world.get('wall', 'shape').pieces.kept.length;
  world.step(580);
  expect(world.get('wall', 'shape').pieces.kept.length).toBeLessThan(opened);
  expect(sampleWater(world, [0, -5]).depth).toBeGreaterThan(0.3);
  expect(downstream() - start).toBeGreaterThan(5);
  for (const id of fires) expect(world.get(id, 'fire').dousedAge).toBeGreaterThan(0);
  expect(world.query('body').length).toBeGreaterThanOrEqual(50);
  world.dispose();
});

test('at the crossing, the walker crosses the bridge and opens the door, and the boat is towed', async () => {
  const world = await loadSceneFile('demos/scenes/crossing.json');
  const place = (name) => world.get(name, 'transform').position;
  const [, , start] = place('boat');
  const events = [];
  let widest = 0;
  while (world.time < 12) {
    world.step();
    events.push(...world.events.filter(({ type }) => type === 'enter' || type === 'break'));
    widest = Math.max(widest, world.get('door hinge', 'joint').position);
  }
  expect(events).toMatchObject([{ type: 'enter', source: world.find('walker'), target: world.find('indoors') }]);
  expect(widest).toBeGreaterThan(1);
  expect(place('boat')[2] - start).toBeCloseTo(1.6 * 12, 0);
  expect(world.get('turret ring', 'joint').position).toBeCloseTo(-0.6, 2);
  world.dispose();
});

test("the tank example drives, turns its turret and fires by a player's input", async () => {
  const scene = withoutScript(JSON.parse(readFileSync('demos/scenes/crossing.json', 'utf8')));
  const world = await loadScene(scene, { base: pathToFileURL('demos/scenes/'), systems: [crew] });
  world.input('driver', { throttle: 0.3, steer: 0, traverse: 1, fire: true });
  let shots = 0;
  while (world.time < 1.5) {
    world.step();
    shots += world.events.filter(({ type }) => type === 'launch').length;
  }
  expect(world.get('tank', 'vehicle').speed).toBeCloseTo(0.3 * 9, 0);
  expect(world.get('turret ring', 'joint').position).toBeCloseTo(0.9 * 1.4, 0);
  expect(shots).toBe(2);
  world.dispose();
});
