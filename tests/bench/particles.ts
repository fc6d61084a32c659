import {
  type Camera,
  createSnapshot,
  createWorld,
  defineEffect,
  type Entity,
  type LayerDefinition,
  type Snapshot,
} from 'reprise';
import seedrandom from 'seedrandom';
import type { Bench } from './bench.ts';
import { covers, effectsShare } from './coverage.ts';
import { type Row, summary } from './rows.ts';
import { medianOf, Stopwatch, sample } from './stopwatch.ts';

/** A box of particles that fills the view. Each lives 4 s, falls, and fades. */
export interface Swarm {
  readonly name: string;
  readonly count: number;
  /** In metres; a pixel is about 2.6 cm in the middle of the box. */
  readonly size: number;
  readonly isLit: boolean;
  readonly target: number;
}

export const swarms: readonly Swarm[] = [
  { name: '2,000,000 small additive particles', count: 2_000_000, size: 0.07, isLit: false, target: 2 },
  { name: '250,000 lit and sorted particles', count: 250_000, size: 0.15, isLit: true, target: 1.5 },
];

export const swarmBox = [36, 20, 10] as const;
export const swarmLife = 4;
export const swarmCamera = { position: [0, 0, 25], target: [0, 0, 0], fov: 50 } satisfies Camera;
export const darkSky = [0.02, 0.02, 0.02] as const;

const stage: Entity[] = [{ sky: { kind: 'uniform', color: darkSky } }, { sun: {} }];
export const bareStage = (): Snapshot => createSnapshot({ time: 0, entities: stage });

export function swarmAt({ count, size, isLit }: Swarm, time: number): Snapshot {
  const layer: LayerDefinition = {
    name: 'swarm',
    rate: count / swarmLife,
    lifetime: swarmLife,
    shape: { kind: 'box', size: swarmBox },
    velocity: { min: [-0.5, 0.5, -0.5], max: [0.5, 1.5, 0.5] },
    gravity: 0.05,
    size,
    blend: isLit ? 'lit' : 'additive',
    color: isLit ? [0.7, 0.6, 0.5] : [0.5, 0.25, 0.1],
    opacity: {
      curve: [
        [0, 1],
        [1, 0],
      ],
    },
  };
  const effect = { src: defineEffect({ layers: [layer] }), startTime: 0, seed: 1 };
  return createSnapshot({ time, entities: [...stage, { effect }] });
}

async function benchManyEffects(bench: Bench, watch: Stopwatch): Promise<Row> {
  const src = defineEffect({
    layers: [
      {
        name: 'sparks',
        rate: 25,
        lifetime: { min: 0.5, max: 1 },
        speed: 1.5,
        gravity: 0.2,
        size: 0.06,
        color: [6, 2, 0.5],
      },
    ],
  });
  const world = await createWorld({ physics: false, record: false });
  for (const entity of stage) world.spawn(entity);
  const play = () =>
    sample(bench, () => {
      world.step();
      return watch.frame(world.snapshot(), swarmCamera);
    });
  // The second run of each is timed, once the engine has optimised its code.
  const bare = await play().then(play);
  const random = seedrandom.alea('effects');
  for (let count = 0; count < 2000; count++)
    world.spawn({ transform: { position: swarmBox.map((side) => side * (random() - 0.5)) }, effect: { src } });
  const frames = await play().then(play);
  const [base, gpu] = [
    medianOf(bare, ({ cpu }) => cpu),
    medianOf(frames, ({ gpu }) => gpu) - medianOf(bare, ({ gpu }) => gpu),
  ];
  const note = `target 0.5; bare frame ${base.toFixed(2)} ms; ${gpu.toFixed(2)} ms added on the GPU; ${watch.details(frames)}`;
  await watch.save('2000 effects', world.snapshot(), swarmCamera);
  world.dispose();
  return summary(
    '2,000 effects in view, on the CPU',
    frames.map(({ cpu }) => cpu - base),
    'ms added',
    note,
  );
}

export async function benchParticles(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const base = medianOf(await watch.frames(bareStage(), swarmCamera), ({ gpu }) => gpu);
  const rows: Row[] = [];
  for (const swarm of swarms) {
    const loaded = swarmAt(swarm, 10);
    const frames = await watch.frames(loaded, swarmCamera);
    const note = `target ${swarm.target}; ${covers(await effectsShare(watch.renderer, loaded, swarmCamera))}; ${watch.details(frames)}`;
    rows.push(
      summary(
        swarm.name,
        frames.map(({ gpu }) => gpu - base),
        'ms added',
        note,
      ),
    );
    await watch.save(swarm.name, loaded, swarmCamera);
  }
  const random = seedrandom.alea('seeks');
  const seeks = await sample(bench, () => watch.frame(swarmAt(swarms[0], 4 + 1e6 * random()), swarmCamera));
  const name = 'the 2,000,000, sought to any age in each frame';
  rows.push(
    summary(
      name,
      seeks.map(({ gpu }) => gpu - base),
      'ms added',
      watch.details(seeks),
    ),
  );
  rows.push(await benchManyEffects(bench, watch));
  watch.dispose();
  return rows;
}
