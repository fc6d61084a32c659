import { execFileSync } from 'node:child_process';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { encode } from 'jpeg-js';
import { readCamera } from 'reprise';
import type { Renderer } from 'reprise/gpu';
import { loadSceneFile } from 'reprise/node';

const folder = 'out/rewind';
const framesPerSecond = 15;
/** Ticks. It is wound back this many times as fast as it plays. */
const [start, end, rewindSpeed] = [108, 444, 3];

/** Films the dam as it breaks and is wound back, as a looping WebP. It needs ffmpeg. */
export async function filmRewind(renderer: Renderer, file: string): Promise<void> {
  const world = await loadSceneFile('demos/scenes/dam.json');
  const step = world.tickRate / framesPerSecond;
  const ticks: number[] = [];
  for (let tick = start; tick < end; tick += step) ticks.push(tick);
  for (let tick = end; tick > start; tick -= rewindSpeed * step) ticks.push(tick);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  for (const [frame, tick] of ticks.entries()) {
    if (tick > world.tick) world.step(tick - world.tick);
    else world.seek(tick);
    const picture = await renderer.capture(world.snapshot(), readCamera(world, 'main'));
    await writeFile(`${folder}/${frame}.jpg`, encode(picture, 80).data);
  }
  world.dispose();
  const input = ['-v', 'error', '-y', '-framerate', `${framesPerSecond}`, '-i', `${folder}/%d.jpg`];
  execFileSync('ffmpeg', [
    ...input,
    '-vf',
    'scale=800:-1',
    '-c:v',
    'libwebp_anim',
    '-quality',
    '50',
    '-loop',
    '0',
    file,
  ]);
}
