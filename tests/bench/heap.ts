import { getHeapStatistics } from 'node:v8';
import { heldBytes } from '../memory.ts';
import { type Row, summary } from './rows.ts';
import { batchSize, oceanBatch } from './water.ts';

export const megabyte = 1024 * 1024;

/** MB that are still in use after a collection. */
export const liveMemory = async (): Promise<number> => (await heldBytes()) / megabyte;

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
