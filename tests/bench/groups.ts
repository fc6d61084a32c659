import { benchAccelerator } from './accelerator.ts';
import type { Bench } from './bench.ts';
import { benchBake, benchBounce } from './bounce.ts';
import { benchBreaking, benchBrokenFrames } from './breaking.ts';
import { benchBurning, benchBurningFrames } from './burning.ts';
import { benchCharacters } from './characters.ts';
import { benchFlow } from './flow.ts';
import { benchFrames } from './frames.ts';
import { benchLights } from './lights.ts';
import { benchParticles } from './particles.ts';
import { benchLargePicture, benchPreparedStart, benchStillSolids } from './renderer.ts';
import type { Row } from './rows.ts';
import { benchBodies, benchSimulation } from './simulation.ts';
import { benchConfinedFrames, benchSmoke } from './smoke.ts';
import { benchSteadyPlay } from './steady.ts';
import { benchTerrain } from './terrain.ts';
import { benchThreeVolumes } from './three-volumes.ts';
import { benchThreeWater } from './three-water.ts';
import { benchWater } from './water.ts';
import { benchWaterGrowth } from './water-growth.ts';

type Groups = Readonly<Record<string, (bench: Bench) => Promise<Row[]>>>;

/** These need nothing of Node. */
const everywhere: Groups = {
  'gpu steady play': benchSteadyPlay,
  'gpu still solids': benchStillSolids,
  'gpu characters': benchCharacters,
  'gpu terrain': benchTerrain,
  'gpu large picture': benchLargePicture,
  'gpu particles': benchParticles,
  'gpu three.js water': benchThreeWater,
  'gpu three.js volumes': benchThreeVolumes,
  'gpu lights': benchLights,
  'gpu bounce': benchBounce,
  'gpu breaking': benchBrokenFrames,
  'gpu burning': benchBurningFrames,
  'gpu smoke': benchConfinedFrames,
  'gpu accelerator': benchAccelerator,
  'cpu bodies': benchBodies,
  'cpu breaking': benchBreaking,
  'cpu burning': benchBurning,
  'cpu smoke': benchSmoke,
  'cpu effects': benchSimulation,
  'cpu water': benchWater,
  'cpu water growth': benchWaterGrowth,
  'cpu flow': benchFlow,
  'cpu bake': benchBake,
};

export async function runBench(bench: Bench, more: Groups = {}): Promise<void> {
  // This comes before any other renderer has filled the driver's cache.
  if (bench.wants('gpu prepared start')) for (const row of await benchPreparedStart(bench)) bench.print(row);
  // Its workloads are asked for one by one.
  await benchFrames(bench);
  for (const [name, run] of Object.entries({ ...everywhere, ...more }))
    if (bench.wants(name)) for (const row of await run(bench)) bench.print(row);
}
