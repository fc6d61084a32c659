import type { Patch } from '../patch.ts';

/** An entity that a call gave by name. The call follows the name if a late input gives that to another id. */
interface Target {
  readonly id: number;
  readonly name?: string;
}

/** A call made between ticks, as plain data. `inputs` act on the step that leaves their tick. */
export type Call =
  | { readonly kind: 'spawn'; readonly id: number; readonly entity: Patch }
  | ({ readonly kind: 'set'; readonly changes: Patch } & Target)
  | ({ readonly kind: 'remove' } & Target)
  | { readonly kind: 'command'; readonly name: string; readonly args: unknown }
  | { readonly kind: 'inputs'; readonly values: InputValues };

export type RecordedCall = Call & { readonly tick: number };

/** What each player gave. */
export type InputValues = Readonly<Record<string, unknown>>;

/** A place in a history: a tick, and how many of its calls have been applied. Its inputs come after them all. */
export interface Position {
  readonly tick: number;
  readonly calls: number;
}

export function isAfter(a: Position, b: Position): boolean {
  return a.tick === b.tick ? a.calls > b.calls : a.tick > b.tick;
}
