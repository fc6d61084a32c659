import { encode } from 'fast-png';
import { createWorld } from 'reprise';
import { blend, hills } from '../../demos/sources/terrain.ts';
import type { Bench } from './bench.ts';
import { type Row, summary, timedAsync } from './rows.ts';
import { Stopwatch, sample } from './stopwatch.ts';

const [size, heightScale] = [4096, 700];
/** From 0 to 1. */
const land = (x: number, z: number): number => 0.5 + 0.45 * hills(x / 900, z / 900, 8);
const coarseCell = 4;
const coarseSide = size / coarseCell + 1;

/** Bumps of 20 cm, about 2 m across, give the larger map detail that the smaller lacks. */
function heightsOf(side: number): Uint16Array<ArrayBuffer> {
  const metres = (index: number): number => index * coarseCell - size / 2;
  const coarse = new Float32Array(coarseSide ** 2).map((_, at) =>
    land(metres(at % coarseSide), metres(Math.floor(at / coarseSide))),
  );
  const coarseAt = (column: number, row: number): number => coarse[row * coarseSide + column] ?? 0;
  return new Uint16Array(side * side).map((_, at) => {
    const [x, z] = [((at % side) * size) / (side - 1), (Math.floor(at / side) * size) / (side - 1)];
    const smooth = blend(x / coarseCell, z / coarseCell, coarseAt, (share) => share);
    return Math.round(
      0xffff * (smooth + (0.2 / heightScale) * Math.sin(1.3 * x + Math.sin(0.9 * z)) * Math.sin(1.1 * z)),
    );
  });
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
