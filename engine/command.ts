import type { Component } from './component.ts';
import type { Context } from './context.ts';
import { refuseAsync } from './misuse.ts';

/** A change beyond spawn, set and remove. A recording holds its name and its arguments, which must be plain data. */
export interface Command<Args = unknown> {
  readonly name: string;
  /** Should throw any refusal before it changes anything: between ticks, a later one is undone by a rewind. */
  run(context: Context<Component>, args: Args): void;
}

export function defineCommand<Args>(definition: Command<Args>): Command<Args> {
  refuseAsync(`command "${definition?.name}"`, definition?.run);
  return Object.freeze({ ...definition });
}
