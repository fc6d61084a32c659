import { parseArgs } from 'node:util';
import { loadSceneFile, writePng } from 'reprise/node';
import { openDevice } from '../gpu/three/dawn.ts';
import { defaults, readOptions } from './bench.ts';
import { runBench } from './groups.ts';
import { benchGrowth } from './growth.ts';
import { benchAllocation, liveMemory } from './heap.ts';
import { benchModelLoading } from './model-loading.ts';
import { benchGameReplay, benchHistory, benchSceneReplay } from './replay.ts';
import { formatRow, heading } from './rows.ts';
import { benchSessions } from './sessions.ts';

const { values } = parseArgs({
  options: {
    only: { type: 'string', default: defaults.only },
    size: { type: 'string', default: defaults.size },
    frames: { type: 'string', default: defaults.frames },
    out: { type: 'string', default: 'out/bench' },
    passes: { type: 'boolean', default: false },
  },
});

console.log(heading);
await runBench(
  {
    ...readOptions(values),
    passes: values.passes,
    openDevice,
    loadDemo: (name, options) => loadSceneFile(`demos/scenes/${name}.json`, options),
    heap: liveMemory,
    print: (row) => console.log(formatRow(row)),
    save: (name, picture) => writePng(`${values.out}/${name.replaceAll(/\W+/g, '-')}.png`, picture),
  },
  {
    'cpu growth': benchGrowth,
    'cpu allocation': benchAllocation,
    'cpu model loading': benchModelLoading,
    // Loading it would add to the memory of every other benchmark.
    'gpu Babylon.js particles': async (bench) => (await import('./babylon-particles.ts')).benchBabylonParticles(bench),
    'cpu sessions': benchSessions,
    'cpu replay of the game': benchGameReplay,
    'cpu replay of a scene': benchSceneReplay,
    'cpu history': benchHistory,
  },
);
