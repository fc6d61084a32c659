import { readCamera } from 'reprise';
import type { Bench } from './bench.ts';
import { covers, effectsShare } from './coverage.ts';
import { flowWorkload, oceanWorkloads, stormWorkload } from './ocean.ts';
import { summary } from './rows.ts';
import { medianOf, Stopwatch } from './stopwatch.ts';
import { workloads } from './workloads.ts';

const showings = Object.entries({ dam: 6, sea: 2.6, outpost: 2, range: 3.5, arena: 4 }).map(([scene, time]) => ({
  name: `${scene} at ${time} s`,
  scene,
  time,
}));

/** GPU time: what each workload adds to its bare scene, and whole frames of the demos, standing still. */
export async function benchFrames(bench: Bench): Promise<void> {
  const isWanted = ({ name }: { name: string }): boolean => bench.wants(`gpu ${name}`);
  const drawn = [...workloads(), ...oceanWorkloads(), await stormWorkload(), await flowWorkload()].filter(isWanted);
  const shown = showings.filter(isWanted);
  if (drawn.length + shown.length === 0) return;
  const watch = await Stopwatch.open(bench);
  const { renderer } = watch;
  bench.print(watch.start);

  const defaults = renderer.settings;
  for (const { name, camera, loaded, bare, settings } of drawn) {
    renderer.configure({ ...defaults, ...settings });
    const base = medianOf(await watch.frames(bare, camera), ({ gpu }) => gpu);
    const frames = await watch.frames(loaded, camera);
    const added = frames.map(({ gpu }) => gpu - base);
    const covered = covers(await effectsShare(renderer, loaded, camera));
    const note = `${covered}; bare frame ${base.toFixed(2)} ms; ${watch.details(frames)}`;
    bench.print(summary(name, added, 'ms added', note));
    await watch.save(name, loaded, camera);
  }
  renderer.configure(defaults);
  for (const { name, scene, time } of shown) {
    const world = await bench.loadDemo(scene);
    world.step(Math.round(time * world.tickRate));
    const [snapshot, camera] = [world.snapshot(), readCamera(world)];
    const frames = await watch.frames(snapshot, camera);
    const note = `${covers(await effectsShare(renderer, snapshot, camera))}; ${watch.details(frames)}`;
    const times = frames.map(({ gpu }) => gpu);
    bench.print(summary(name, times, 'ms a frame', note));
    await watch.save(name, snapshot, camera);
    for (const quality of ['fast', 'balanced', 'ultra'] as const) {
      renderer.configure({ quality });
      const own = (await watch.frames(snapshot, camera)).map(({ gpu }) => gpu);
      bench.print(summary(`${name}, ${quality}`, own, 'ms a frame'));
      await watch.save(`${name}, ${quality}`, snapshot, camera);
    }
    renderer.configure(defaults);
    world.dispose();
  }
  watch.dispose();
}
