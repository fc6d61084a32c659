import type { FrameInput } from './input.ts';

/** Carries a value on the CPU from one pass of a frame to later ones, as a shader module carries resources. */
export interface Channel<Value> {
  readonly name: string;
  /** Gives the value for a frame in which no pass has set one. */
  initial(frame: FrameInput): Value;
}

export function defineChannel<Value>(name: string, initial: (frame: FrameInput) => Value): Channel<Value>;
export function defineChannel<Value>(name: string): Channel<Value | undefined>;
export function defineChannel(name: string, initial = (_: FrameInput): unknown => undefined): Channel<unknown> {
  return { name, initial };
}

/** A channel for things to draw, which any number of passes add to. */
export function defineList<Item>(name: string): Channel<readonly Item[]> {
  return defineChannel(name, () => []);
}
