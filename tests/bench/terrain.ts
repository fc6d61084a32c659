import { encode } from 'fast-png';
import { createWorld } from 'reprise';
import { hills } from '../../demos/sources/terrain.ts';
import type { Bench } from './bench.ts';
import { type Row, summary, timedAsync } from './rows.ts';
import { Stopwatch, sample } from './stopwatch.ts';

const [size, heightScale] = [4096, 700];
/** From 0 to 1. Its finest hills are 2 m across, so the larger map has detail that the smaller lacks. */
const land = (x: number, z: number): number => 0.5 + 0.45 * hills(x / 900, z / 900, 10);

function heightsOf(side: number): Uint16Array<ArrayBuffer> {
  const metres = (index: number): number => (index / (side - 1) - 0.5) * size;
  return new Uint16Array(side * side).map((_, at) =>
    Math.round(0xffff * land(metres(at % side), metres(Math.floor(at / side)))),
  );
}

/** It flies at 60 m/s, 40 m over the land, and looks to the horizon. */
function cameraAt(frame: number) {
  const position = [0, heightScale * land(0, 1500 - frame) + 40, 1500 - frame];
  return { position, target: [300, position[1] - 150, position[2] - 1000] };
}

/** The same land at two resolutions: from its file's bytes to its first picture, and then frames in flight. */
export async function benchTerrain(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const rows = [];
  for (const side of [1025, 4097]) {
    const data = heightsOf(side);
    const files = {
      png: encode({ width: side, height: side, channels: 1, depth: 16, data }),
      r16: new Uint8Array(data.buffer),
    };
    for (const [ending, bytes] of Object.entries(files)) {
      const [world, src] = [await createWorld(), `land.${ending}`];
      world.spawn({ sun: {} });
      await watch.frame(world.snapshot(), cameraAt(0));
      const [, reading] = await timedAsync(() => world.load(src, bytes));
      const [, starting] = await timedAsync(async () => {
        world.spawn({
          shape: { kind: 'terrain', src, size: [size, size], heightScale },
          material: { surface: 'rock' },
        });
        world.step();
        watch.renderer.render(world.snapshot(), cameraAt(0));
        await watch.renderer.finish();
      });
      const name = `${side}² terrain`;
      const note = `target 2000; ${reading.toFixed(0)} ms of it to read ${(bytes.length / 1e6).toFixed(1)} MB`;
      rows.push(summary(`${name}, from a .${ending} to its first picture`, [reading + starting], 'ms', note));
      if (ending === 'r16') {
        const frames = await sample(bench, (frame) => watch.frame(world.snapshot(), cameraAt(frame)));
        const tiles = `${watch.renderer.diagnostics.counts.terrainTiles} tiles`;
        const [gpu, cpu] = [frames.map(({ gpu }) => gpu), frames.map(({ cpu }) => cpu)];
        rows.push(summary(`${name} in flight, on the GPU`, gpu, 'ms a frame', `${tiles}; ${watch.details(frames)}`));
        rows.push(summary(`${name} in flight, on the CPU`, cpu, 'ms a frame'));
        await watch.save(name, world.snapshot(), cameraAt(0));
      }
      world.dispose();
    }
  }
  watch.dispose();
  return rows;
}
