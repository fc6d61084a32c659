// Draws the docs' pictures into a folder: docs/pictures by default. `--only REGEX` picks by name.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { encode } from 'jpeg-js';
import { type Camera, readCamera, type Snapshot } from 'reprise';
import { createHeadlessRenderer, loadSceneFile } from 'reprise/node';
import { createField } from './fort/rules.ts';
import { filmRewind } from './rewind-film.ts';

const pictures = [
  { name: 'dam', scene: 'dam', time: 5.4, camera: 'main' },
  { name: 'flood', scene: 'dam', time: 6.5, camera: 'breach' },
  { name: 'town', scene: 'town', time: 14, camera: 'main' },
  { name: 'creek', scene: 'creek', time: 12, camera: 'main' },
  { name: 'sea', scene: 'sea', time: 2.7, camera: 'main' },
  { name: 'gale', scene: 'gale', time: 12, camera: 'main' },
  { name: 'beach', scene: 'beach', time: 6, camera: 'main' },
  { name: 'pool', scene: 'pool', time: 4, camera: 'waterline' },
  { name: 'pond', scene: 'pond', time: 2, camera: 'main' },
  { name: 'crossing', scene: 'crossing', time: 5.5, camera: 'main' },
  { name: 'parade', scene: 'parade', time: 3, camera: 'main' },
  { name: 'room', scene: 'room', time: 1, camera: 'main' },
  { name: 'bunker', scene: 'bunker', time: 1.3, camera: 'main' },
  { name: 'demolition', scene: 'demolition', time: 3, camera: 'main' },
  { name: 'wildfire', scene: 'wildfire', time: 21.5, camera: 'main' },
  { name: 'flames', scene: 'wildfire', time: 21.5, camera: 'drums' },
  { name: 'breach', scene: 'breach', time: 7.12, camera: 'main' },
  { name: 'fireball', scene: 'outpost', time: 1.5, camera: 'main' },
  { name: 'smoke', scene: 'outpost', time: 4.5, camera: 'main' },
  { name: 'range', scene: 'range', time: 2.55, camera: 'main' },
  { name: 'effects', scene: 'effects', time: 6.2, camera: 'main' },
  { name: 'arena', scene: 'arena', time: 4.1, camera: 'main' },
];

const { values } = parseArgs({
  options: { out: { type: 'string', default: 'docs/pictures' }, only: { type: 'string', default: '' } },
});

const isWanted = (name: string): boolean => new RegExp(values.only).test(name);

await mkdir(values.out, { recursive: true });
const renderer = await createHeadlessRenderer({ width: 1280, height: 720 });

async function draw(name: string, snapshot: Snapshot, camera: Camera): Promise<void> {
  const file = join(values.out, `${name}.jpg`);
  await writeFile(file, encode(await renderer.capture(snapshot, camera), 88).data);
  console.log(file);
}

for (const { name, scene, time, camera } of pictures.filter(({ name }) => isWanted(name))) {
  const world = await loadSceneFile(`demos/scenes/${scene}.json`);
  world.step(Math.round(time * world.tickRate));
  await draw(name, world.snapshot(), readCamera(world, camera));
  world.dispose();
}
if (isWanted('fort')) {
  // The bots play until a shell has just burst on blue's breached wall.
  const field = await createField('demos/scenes');
  do field.step();
  while (
    field.query('fragment').length < 8 ||
    !field.events.some(({ type, position }) => type === 'explosion' && position[0] > 25)
  );
  field.step(7);
  await draw('fort', field.snapshot(), readCamera(field));
  field.dispose();
}
if (isWanted('rewind')) await filmRewind(renderer, join(values.out, 'rewind.webp'));
renderer.dispose();
