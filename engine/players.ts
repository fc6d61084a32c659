import type { Globals } from './state.ts';

type Inputs = Globals['inputs'];

/** A session gives the list of those present as an input under this name, so it is recorded and rewound like any other. */
export const rosterInput = '@players';

function rosterIn(inputs: Inputs): readonly string[] | undefined {
  const roster = inputs[rosterInput];
  return Array.isArray(roster) ? roster : undefined;
}

export function playersIn(inputs: Inputs): string[] {
  return [...(rosterIn(inputs) ?? Object.keys(inputs))].sort();
}

/** The inputs that hold once `given` have come. A player who is not on the roster leaves nothing behind. */
export function mergeInputs(held: Inputs, given: Inputs): Inputs {
  const merged = { ...held, ...given };
  const roster = rosterIn(merged);
  if (!roster) return merged;
  return Object.fromEntries(Object.entries(merged).filter(([name]) => name === rosterInput || roster.includes(name)));
}
