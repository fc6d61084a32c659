import { closeSync, fstatSync, openSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';

/** Whether the process that made a lock file still has it. One that was killed leaves its file behind. */
function isHeld(path: string): boolean {
  const [owner, descriptor] = readFileSync(path, 'utf8').split(' ').map(Number);
  // Its maker has yet to write to it, or was killed before it could.
  if (!owner) return Date.now() - statSync(path).mtimeMs < 10_000;
  try {
    // In a container, a new process often has the number of the one that died.
    return owner === process.pid ? fstatSync(descriptor).ino === statSync(path).ino : process.kill(owner, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Keeps other writers on this machine, in any process or thread, away from a file. Gives the function that ends that. */
export function lockFile(file: string): () => void {
  const path = `${file}.lock`;
  if (statSync(path, { throwIfNoEntry: false })) {
    if (isHeld(path)) throw new Error('another recorder is writing it; finish that one, or choose another name');
    rmSync(path, { force: true });
  }
  const descriptor = openSync(path, 'wx');
  writeSync(descriptor, `${process.pid} ${descriptor}`);
  return () => {
    closeSync(descriptor);
    rmSync(path, { force: true });
  };
}
