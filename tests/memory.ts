import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Bytes that JavaScript and WebAssembly hold, after a collection. */
export async function heldBytes(): Promise<number> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  collect();
  await setTimeout(20);
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** Whether nothing holds an object any more. */
export async function isCollected(reference: WeakRef<object>): Promise<boolean> {
  await heldBytes();
  return reference.deref() === undefined;
}
