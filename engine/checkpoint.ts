import type { Asset } from './assets/asset.ts';
import type { AssetLibrary } from './assets/library.ts';
import { RepriseError, refuseValue } from './error.ts';
import type { History, Mark, PendingInputs } from './history/history.ts';
import { identity } from './identity.ts';
import type { Rules } from './setup.ts';
import type { Simulation } from './simulation.ts';
import type { State } from './state.ts';
import { isWhole } from './table.ts';
import { rulesVersion } from './version.ts';

/** A moment of a world: immutable, reusable and structured-cloneable. Files that it uses are named by hash. */
export interface Checkpoint {
  readonly tick: number;
  readonly rulesVersion: number;
  readonly fingerprint: Rules['fingerprint'];
  readonly state: State;
  readonly pendingInputs: PendingInputs;
  /** Grids have no file to be loaded from, so they travel with it. They are shared, not copied. */
  readonly grids: readonly Asset[];
}

/** Ties to the world that made a checkpoint. A clone leaves them behind, since the property is not enumerable. */
interface Linked extends Checkpoint {
  readonly origin?: { readonly assets: AssetLibrary; readonly mark: Mark };
}

function assetsUsed(state: State): string[] {
  return Object.values(state.tables).flatMap((table) => table.assets);
}

export function checkpointOf({ assets, rules }: Simulation, state: State, pendingInputs: PendingInputs): Checkpoint {
  const grids = assetsUsed(state)
    .map(assets.get)
    .filter(({ type }) => type === 'grid');
  return { tick: state.globals.tick, rulesVersion, fingerprint: rules.fingerprint, state, pendingInputs, grids };
}

export function makeCheckpoint(simulation: Simulation, history: History): Checkpoint {
  const checkpoint = checkpointOf(simulation, simulation.captureState(), history.pending);
  const value = { assets: simulation.assets, mark: history.mark };
  return Object.freeze(Object.defineProperty(checkpoint, 'origin', { value }));
}

function checkRules(checkpoint: Checkpoint, rules: Rules): void {
  if (!checkpoint?.state?.tables || !checkpoint.fingerprint || !checkpoint.pendingInputs || !checkpoint.grids)
    throw refuseValue(['checkpoint'], checkpoint, 'what world.checkpoint() returned');
  if (checkpoint.rulesVersion !== rulesVersion)
    throw new RepriseError(
      `the checkpoint has rules version ${checkpoint.rulesVersion}, and this world has ${rulesVersion}`,
    );
  for (const [part, ours] of Object.entries(rules.fingerprint)) {
    const theirs = checkpoint.fingerprint[part as keyof Rules['fingerprint']];
    if (theirs === ours) continue;
    const only = (text: string, other: string): string =>
      text
        .split(' ')
        .filter((word) => !other.split(' ').includes(word))
        .join(', ') || 'none';
    throw new RepriseError(
      `the checkpoint is from a world with other ${part}: ${only(theirs, ours)} there, ${only(ours, theirs)} here`,
    );
  }
  const damaged = [identity.name, ...rules.components.keys()].find((name) => !isWhole(checkpoint.state.tables[name]));
  if (damaged)
    throw new RepriseError(
      `the checkpoint's "${damaged}" table is damaged; copy a checkpoint with structuredClone, since JSON loses typed arrays`,
    );
}

/** Refuses a checkpoint that a simulation cannot take, and gives it the assets of one that it can. */
export function admitCheckpoint(checkpoint: Linked, { assets, rules }: Simulation): void {
  checkRules(checkpoint, rules);
  if (checkpoint.origin) assets.adopt(checkpoint.origin.assets);
  for (const grid of checkpoint.grids) assets.add(grid);
  for (const table of Object.values(checkpoint.state.tables)) {
    const missing = table.assets.find((hash) => !assets.has(hash));
    const src = missing && table.boxes.find((box) => box?.hash === missing)?.value;
    if (missing)
      throw new RepriseError(
        `the checkpoint uses "${src}", which this world has not loaded, or has loaded with other content`,
      );
  }
}

export function restoreCheckpoint(checkpoint: Linked, simulation: Simulation, history: History): void {
  admitCheckpoint(checkpoint, simulation);
  history.restore(checkpoint.state, checkpoint.pendingInputs, checkpoint.origin?.mark);
}
