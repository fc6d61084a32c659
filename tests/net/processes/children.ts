import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

/** The processes that one test starts. All are ended with it. */
export class Children {
  #running = new Set();
  #failure;

  constructor() {
    onTestFinished(() => Promise.all([...this.#running].reverse().map((child) => this.kill(child))));
  }

  add(child) {
    child.output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (child.output += text));
    child.on('error', (error) => (this.#failure ??= error));
    child.on('exit', (code) => {
      if (this.#running.delete(child)) this.#failure ??= new Error(`a process ended with ${code}:\n${child.output}`);
    });
    this.#running.add(child);
    return child;
  }

  async kill(child) {
    if (this.#running.delete(child) && child.kill('SIGKILL')) await once(child, 'exit');
  }

  /** Waits however long it takes, since the machine may be busy, but not for a process that has died. */
  async until(isDone) {
    while (!isDone()) {
      if (this.#failure) throw this.#failure;
      await setTimeout(20);
    }
  }
}
