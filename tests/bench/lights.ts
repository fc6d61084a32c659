import { createSnapshot, type Entity, type Snapshot } from 'reprise';
import type { Bench } from './bench.ts';
import { yard } from './bounce.ts';
import { changedShare, covers } from './coverage.ts';
import { type Row, summary } from './rows.ts';
import { medianOf, Stopwatch } from './stopwatch.ts';

const yardCamera = { position: [0, 9, 20], target: [0, 0, 0] };

/** Lights on a spiral out to `radius`. With no `range`, each reaches all of the picture. */
function lamps(count: number, radius: number, range?: number): Entity[] {
  return Array.from({ length: count }, (_, index) => {
    const [out, angle] = [radius * Math.sqrt((index + 0.5) / count), 2.4 * index];
    return { transform: { position: [out * Math.cos(angle), 2.4, out * Math.sin(angle)] }, light: { range } };
  });
}

/** The GPU time that lights add to a frame without them: their shadow maps, and their share of the lighting. */
export async function benchLights(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const { renderer } = watch;
  const things = yard().filter(({ probeGrid }) => !probeGrid);
  const rows: Row[] = [];
  const cases = [
    ['8 shadowed lights among 200 objects', lamps(8, 9), 'target 0.5 ms'],
    ['256 shadowed lights of 4 m range among them', lamps(256, 11, 4), []],
  ] as const;
  const still = (entities: readonly Entity[]): Snapshot =>
    createSnapshot({ time: 0, entities: [...things, ...entities] });
  for (const [name, lights, target] of cases) {
    const [bare, lit] = [still([]), still(lights)];
    const unshadowed = still(lights.map((one) => ({ ...one, light: { ...one.light, castsShadow: false } })));
    const timeOf = async (snapshot: Snapshot): Promise<number> =>
      medianOf(await watch.frames(snapshot, yardCamera), ({ gpu }) => gpu);
    const [base, plain] = [await timeOf(bare), await timeOf(unshadowed)];
    const frames = await watch.frames(lit, yardCamera);
    const radiance = (snapshot: Snapshot) => renderer.capture(snapshot, yardCamera, { output: 'hdr' });
    const share = covers(changedShare(await radiance(lit), await radiance(bare)));
    const notes = [target, share, `${(plain - base).toFixed(2)} ms without shadows`, watch.details(frames)];
    rows.push(
      summary(
        name,
        frames.map(({ gpu }) => gpu - base),
        'ms added',
        notes.flat().join('; '),
      ),
    );
    await watch.save(name, lit, yardCamera);
  }
  watch.dispose();
  return rows;
}
