import type { World, WorldOptions } from 'reprise';
import type { Picture } from 'reprise/gpu';
import type { Row } from './rows.ts';

export const defaults = { only: '', size: '1600x900', frames: '61' };

export interface Options {
  readonly width: number;
  readonly height: number;
  /** Frames timed for each row, after a quarter as many to warm up. */
  readonly frames: number;
  /** Whether a name, which starts with `gpu` or `cpu`, was asked for. */
  wants(name: string): boolean;
}

/** What was asked for, and what differs between Node and a page. */
export interface Bench extends Options {
  /** Rows also give the time of each pass. */
  readonly passes: boolean;
  openDevice(): Promise<GPUDevice>;
  loadDemo(name: string, options?: WorldOptions): Promise<World>;
  /** MB in use by scripts; NaN where that cannot be known. */
  heap(): Promise<number>;
  print(row: Row): void;
  save(name: string, picture: Picture<Uint8Array>): Promise<void>;
}

/** From a command line, or from a page's form. */
export function readOptions({ only, size, frames }: typeof defaults): Options {
  const [width, height] = size.split('x').map(Number);
  if (![width, height, Number(frames)].every((value) => Number.isInteger(value) && value > 0))
    throw new Error(`size is ${size} and frames is ${frames}; give them as ${defaults.size} and ${defaults.frames}`);
  const pattern = new RegExp(only);
  return { width, height, frames: Number(frames), wants: (name) => pattern.test(name) };
}
