import { mkdir } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { benchFrames, type Row } from './frames.ts';

const { values } = parseArgs({
  options: {
    only: { type: 'string' },
    size: { type: 'string', default: '1600x900' },
    frames: { type: 'string', default: '101' },
    out: { type: 'string', default: 'out/bench' },
    passes: { type: 'boolean', default: false },
  },
});

function print(rows: Row[]): void {
  for (const { name, median, p95, unit, note = '' } of rows)
    console.log(
      `${name.padEnd(40)} ${median.toFixed(3).padStart(9)} ${p95.toFixed(3).padStart(9)}  ${unit.padEnd(11)} ${note}`,
    );
}

console.log(`${''.padEnd(40)} ${'median'.padStart(9)} ${'95th'.padStart(9)}`);
if (values.only !== 'cpu') {
  await mkdir(values.out, { recursive: true });
  print(await benchFrames({ ...values, size: values.size.split('x').map(Number), frames: Number(values.frames) }));
}
