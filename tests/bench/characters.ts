import { createWorld, type World } from 'reprise';
import { figureGlb } from '../../demos/sources/models/figure.ts';
import type { Bench } from './bench.ts';
import { type Row, summary, timed } from './rows.ts';
import { medianOf, Stopwatch, sample } from './stopwatch.ts';

const count = 500;
const clips = ['walk', 'run', 'wave', 'idle'];
const camera = { position: [0, 9, 14], target: [0, 0, -9] };

/** Each character has its own clip, time and speed, and all are in view. */
async function crowd(kind: 'none' | 'still' | 'animated'): Promise<World> {
  const world = await createWorld();
  await world.load('figure.glb', await figureGlb());
  world.spawn({ sun: {} });
  world.spawn({ shape: { kind: 'plane' }, material: { surface: 'concrete' } });
  for (let index = 0; kind !== 'none' && index < count; index++) {
    const animation = { clip: clips[index % clips.length], offset: index * 0.137, speed: 0.8 + (index % 7) / 15 };
    world.spawn({
      transform: { position: [1.1 * (index % 20) - 10.5, 0, -1.2 * Math.floor(index / 20)] },
      shape: { kind: 'mesh', src: 'figure.glb' },
      ...(kind === 'animated' && { animation }),
    });
  }
  return world;
}

/** What characters add to a frame: the tick, the snapshot and the recording of the frame, and the GPU's time. */
export async function benchCharacters(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const play = async (kind: Parameters<typeof crowd>[0]) => {
    const world = await crowd(kind);
    const frames = await sample(bench, async () => {
      const stepping = timed(() => {
        world.step();
        world.snapshot();
      });
      return { stepping, ...(await watch.frame(world.snapshot(), camera)) };
    });
    await watch.save(`characters, ${kind}`, world.snapshot(), camera);
    world.dispose();
    return frames;
  };
  const bare = await play('none');
  const [bareGpu, bareCpu] = [medianOf(bare, ({ gpu }) => gpu), medianOf(bare, ({ cpu, stepping }) => cpu + stepping)];
  const rows = [];
  for (const kind of ['still', 'animated'] as const) {
    const frames = await play(kind);
    const [gpu, cpu] = [
      frames.map(({ gpu }) => gpu - bareGpu),
      frames.map(({ cpu, stepping }) => cpu + stepping - bareCpu),
    ];
    const note = `target 1; bare frame ${bareGpu.toFixed(2)} ms; ${watch.details(frames)}`;
    rows.push(summary(`${count} ${kind} characters, on the GPU`, gpu, 'ms added', note));
    rows.push(summary(`${count} ${kind} characters, on the CPU`, cpu, 'ms added', 'target 1'));
  }
  watch.dispose();
  return rows;
}
