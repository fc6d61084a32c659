import { setImmediate } from 'node:timers/promises';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type Row, summary } from './rows.ts';
import { batchSize, oceanBatch } from './water.ts';

export const megabyte = 1024 * 1024;

/** MB that are still in use after a collection: the heap, buffers and WebAssembly memory. */
export async function liveMemory(): Promise<number> {
  setFlagsFromString('--expose-gc');
  for (let pass = 0; pass < 2; pass++) {
    runInNewContext('gc')();
    await setImmediate();
  }
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / megabyte;
}

export async function benchAllocation(): Promise<Row[]> {
  const batch = oceanBatch();
  const bytes = Array.from({ length: 50 }, () => {
    const before = getHeapStatistics().used_heap_size;
    batch();
    // A collection during the batch shows as a fall, which must not pass for thrift.
    return Math.abs(getHeapStatistics().used_heap_size - before) / batchSize;
  });
  return [summary('Allocated for each sample of water in a batch', bytes.slice(20), 'bytes')];
}
