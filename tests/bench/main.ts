import { mkdir } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { benchBake, benchBounce } from './bounce.ts';
import { benchFlow } from './flow.ts';
import { benchFrames } from './frames.ts';
import { flowWorkload, oceanWorkloads } from './ocean.ts';
import { benchReplay } from './replay.ts';
import type { Row } from './rows.ts';
import { benchSimulation } from './simulation.ts';
import { benchThree } from './three.ts';
import { benchWater } from './water.ts';
import { workloads } from './workloads.ts';

const { values } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    size: { type: 'string', default: '1600x900' },
    frames: { type: 'string', default: '61' },
    out: { type: 'string', default: 'out/bench' },
    passes: { type: 'boolean', default: false },
  },
});

const showings = Object.entries({ dam: 6, sea: 2.6, outpost: 2, range: 3.5, arena: 4 }).map(([scene, time]) => ({
  name: `${scene} at ${time} s`,
  scene,
  time,
}));

const simulations = {
  bodies: benchSimulation,
  water: benchWater,
  flow: benchFlow,
  bake: benchBake,
  replay: benchReplay,
};

function print(rows: Row[]): void {
  const column = (value: number): string => value.toFixed(3).padStart(9);
  for (const { name, median, p95, unit, note = '' } of rows)
    console.log(`${name.padEnd(48)} ${column(median)} ${column(p95)}  ${unit.padEnd(11)} ${note}`);
}

const isWanted = (label: string): boolean => new RegExp(values.only).test(label);
const onGpu = ({ name }: { name: string }): boolean => isWanted(`gpu ${name}`);

console.log(`${''.padEnd(48)} ${'median'.padStart(9)} ${'95th'.padStart(9)}`);
const [drawn, shown] = [
  [...workloads(), ...oceanWorkloads(), ...(isWanted('gpu flowing') ? [await flowWorkload()] : [])].filter(onGpu),
  showings.filter(onGpu),
];
const options = { ...values, size: values.size.split('x').map(Number), frames: Number(values.frames) };
await mkdir(values.out, { recursive: true });
if (drawn.length + shown.length > 0) print(await benchFrames(drawn, shown, options));
if (isWanted('gpu three.js')) print(await benchThree(options));
if (isWanted('gpu bounce')) print(await benchBounce(options));
for (const [name, run] of Object.entries(simulations)) if (isWanted(`cpu ${name}`)) print(await run());
