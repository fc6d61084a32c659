import {
  builtInCommands,
  type Checkpoint,
  type Command,
  type Entity,
  type RecordedCall,
  RepriseError,
  type World,
} from 'reprise';
import type { SkippedCall } from '../protocol.ts';
import { type CallOrigin, type Origin, Origins } from './origins.ts';
import { idsIn, replaceIds } from './references.ts';

/** A call in a form that can be made again after the history before it has changed. */
export interface Edit {
  /** Its ids are those of the history that it was first made in. */
  readonly call: RecordedCall;
  /** Says which entity one of those ids meant. */
  originOf(id: number): Origin | undefined;
  /** Stands for the entity that it spawns, if it spawns one. */
  readonly spawned: CallOrigin;
}

/** By tick. Within a tick, inputs come last, since they act on the step that leaves it. */
export function inCallOrder({ call: a }: Edit, { call: b }: Edit): number {
  return a.tick - b.tick || Number(a.kind === 'inputs') - Number(b.kind === 'inputs');
}

/** A recorded call's inputs, in the form that `world.inputs` takes. */
export function inputsOf(values: Readonly<Record<string, unknown>>): { player: string; value: unknown }[] {
  return Object.entries(values).map(([player, value]) => ({ player, value }));
}

/**
 * A world that follows a list of edits. A call in the past cuts a world's recording, so the edits after it are kept
 * here, and each is made again when the simulation next comes to its tick.
 */
export class EditedWorld {
  /** The edits that have had their turn in this history and were refused, with the reason for each. */
  readonly skipped = new Map<Edit, SkippedCall>();
  readonly #origins: Origins;
  readonly #start: Checkpoint;
  readonly #commands: readonly Command<never>[];
  #edits: readonly Edit[];
  /** How many of the edits have had their turn. The recording ends before the next one's. */
  #done: number;

  /** The world must stand at its first tick, and `recorded` must be the calls that its recording still has ahead. */
  constructor(
    readonly world: World,
    gameCommands: readonly Command<never>[] = [],
    recorded: readonly Edit[] = [],
  ) {
    this.#origins = new Origins(world);
    this.#start = world.checkpoint();
    this.#commands = [...builtInCommands, ...gameCommands];
    this.#edits = recorded;
    this.#done = recorded.length;
    for (const { call, spawned } of recorded) if (call.kind === 'spawn') this.#origins.remember(call.id, spawned);
  }

  /** Makes the edits that are waiting for the tick that the world stands at. Call this after every step. */
  applyDueEdits(): void {
    while (this.#edits[this.#done]?.call.tick === this.world.tick) {
      const edit = this.#edits[this.#done++];
      try {
        const id = this.#perform(this.#resolve(edit));
        if (edit.call.kind === 'spawn') this.#origins.remember(id, edit.spawned);
      } catch (error) {
        this.skipped.set(edit, { tick: edit.call.tick, reason: (error as Error).message });
      }
    }
  }

  /** Makes a new call at the world's tick, and gives the entity changed or made. A refused call changes nothing. */
  insert(call: RecordedCall): { edit: Edit; id: number } {
    const { tick, components } = this.world;
    const origins = new Map(idsIn(call, components).map((id) => [id, this.#origins.originOf(id, tick)]));
    const id = this.#perform(call);
    const edit: Edit = { call, originOf: (other) => origins.get(other), spawned: { kind: 'call', tick } };
    this.#edits = [...this.#edits, edit].sort(inCallOrder);
    this.#done = this.#edits.indexOf(edit) + 1;
    this.#forgetFrom(tick + 1);
    if (call.kind === 'spawn') this.#origins.remember(id, edit.spawned);
    this.applyDueEdits();
    return { edit, id };
  }

  /** Takes another list, which differs only from `tick` on, and cuts the recording just before that tick. */
  replaceEdits(edits: readonly Edit[], tick: number): void {
    const { world } = this;
    const { firstTick, lastTick } = world.recording;
    this.#edits = edits;
    if (tick > lastTick) return;
    if (tick === firstTick) world.restore(this.#start);
    else {
      world.seek(tick - 1);
      world.branch();
    }
    // The cut also took away the inputs for the step that leaves the tick before.
    this.#done = edits.findLastIndex(({ call }) => call.tick + Number(call.kind === 'inputs') < tick) + 1;
    this.#forgetFrom(tick);
    this.applyDueEdits();
  }

  #forgetFrom(tick: number): void {
    this.#origins.forgetFrom(tick);
    for (const [edit, skip] of this.skipped) if (skip.tick >= tick) this.skipped.delete(edit);
  }

  /** The edit's call, with the ids that its entities have in this history. */
  #resolve({ call, originOf }: Edit): RecordedCall {
    const gone = (): RepriseError => new RepriseError('the entity that it needs is not there');
    const resolved = replaceIds(call, this.world.components, (id) => {
      const origin = originOf(id);
      const found = origin && this.#origins.idOf(origin);
      if (found === undefined) throw gone();
      return found;
    });
    if ((resolved.kind === 'set' || resolved.kind === 'remove') && !this.world.has(resolved.id)) throw gone();
    return resolved;
  }

  /** Gives the entity changed or made, or else 0. */
  #perform(call: RecordedCall): number {
    const { world } = this;
    switch (call.kind) {
      case 'spawn':
        return world.spawn(call.entity as Entity);
      case 'set':
        world.set(call.id, call.changes as Entity);
        return call.id;
      case 'remove':
        world.remove(call.id);
        return call.id;
      case 'command':
        world.perform(this.#commands.find(({ name }) => name === call.name) as Command<never>, call.args as never);
        return 0;
      case 'inputs':
        world.inputs(inputsOf(call.values));
        return 0;
    }
  }
}
