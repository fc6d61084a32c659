import { openScene } from './open-scene.ts';
import { simulateTo } from './progress.ts';
import { counted, type Report, rounded } from './report.ts';

export async function run(file: string, options: { time?: number }): Promise<Report> {
  const { world } = await openScene(file);
  await simulateTo(world, Math.round((options.time ?? world.duration) * world.tickRate));
  const { tick, time } = world;
  const [hash, entities] = [world.hash(), world.query().length];
  return {
    data: { tick, time, hash, entities },
    text: `tick ${tick} (${rounded(time)} s), ${counted(entities, 'entity', 'entities')}\nhash ${hash}`,
  };
}
