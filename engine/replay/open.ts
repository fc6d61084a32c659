import { admitCheckpoint, type Checkpoint, checkpointOf, stateOf } from '../checkpoint.ts';
import type { Component } from '../component.ts';
import { buildWorld } from '../create.ts';
import { RepriseError } from '../error.ts';
import { field, type Inputs } from '../fields/field.ts';
import { isPlain, type Plain, parseField, parseFields } from '../fields/parse.ts';
import { refuseExtraArguments } from '../misuse.ts';
import type { KernelOptions } from '../options.ts';
import type { Features } from '../setup.ts';
import { World } from '../world.ts';
import { KeyframeLoader } from './loader.ts';
import { Playback } from './playback.ts';
import type { KeyframeRecord } from './records.ts';
import { containerOf, type Replay, type ReplayInput, readReplay } from './replay.ts';
import { collectBytes, ReplayWriter } from './writer.ts';

/** The replay decides the rest. */
export type ReplayOptions<C extends Component> = Omit<KernelOptions<C>, 'seed' | 'tickRate' | 'gravity'>;

/** A replay is for scrubbing, so it keeps closer keyframes, and more of them, than a game does. */
const scrubbing = { keyframeInterval: 10, memoryBudget: 256 * 1024 * 1024 };

/** A world at a replay's first tick, with the replay as its recording. */
export async function buildReplayWorld(
  builtIn: Features,
  replay: Replay,
  options: ReplayOptions<Component>,
): Promise<World> {
  const decided = ['seed', 'tickRate', 'gravity'].find((key) => (options as Plain | undefined)?.[key] !== undefined);
  if (decided) throw new RepriseError(`a replay decides its own ${decided}, so that cannot be given as an option`);
  const { tickRate } = replay.header;
  const empty = { entities: [], duration: Math.min(replay.lastTick / tickRate, 1e7) };
  const record = { ...scrubbing, ...(isPlain(options?.record) && { ...options.record, window: undefined }) };
  const world = await buildWorld(builtIn, empty, { ...options, tickRate, record });
  try {
    const parts = World.partsOf(world);
    const playback = new Playback(parts, replay);
    await playback.takeUp(replay);
    parts.origin.scene = () => replay.scene();
    parts.origin.playback = playback;
    return world;
  } catch (error) {
    world.dispose();
    throw error;
  }
}

/** Gives a world the ticks that its replay has gained since `readReplayStream` last gave it. */
export async function extendReplay<C extends Component>(world: World<C>, replay: Replay): Promise<void> {
  refuseExtraArguments('extendReplay', 2, arguments);
  const { playback } = World.partsOf(world).origin;
  if (!(playback instanceof Playback)) throw new RepriseError('this world was not made by loadReplay');
  await playback.takeUp(readReplay(replay));
}

const savingFields = { without: field.list(field.string(), { default: [], maxLength: 100_000 }) };

/** The hash of each file that a world has loaded. */
export function assetHashes<C extends Component>(world: World<C>): string[] {
  return World.partsOf(world).simulation.assets.files.map(({ asset }) => asset.hash);
}

/** A checkpoint as bytes, with the world's files but for the hashes in `without`. They are also a replay of one tick. */
export function saveCheckpoint<C extends Component>(
  world: World<C>,
  checkpoint?: Checkpoint,
  options: Inputs<typeof savingFields> = {},
): Uint8Array {
  refuseExtraArguments('saveCheckpoint', 3, arguments);
  const { without } = parseFields(savingFields, options, []);
  const parts = World.partsOf(world);
  const saved = checkpoint ?? world.checkpoint();
  admitCheckpoint(saved, parts.simulation);
  return collectBytes((write) => {
    const writer = new ReplayWriter(parts, write, [], new Set(without));
    writer.keyframe(stateOf(saved), { first: true, pendingInputs: saved.pendingInputs, callCount: saved.callCount });
    writer.end();
  });
}

/** Reads what `saveCheckpoint` gave, or a replay's last keyframe, for `world.restore`. The state is left as it is. */
export async function loadCheckpoint<C extends Component>(
  world: World<C>,
  bytes: ReplayInput,
  tick?: number,
): Promise<Checkpoint & { readonly approximate: string | undefined }> {
  refuseExtraArguments('loadCheckpoint', 3, arguments);
  const replay = readReplay(bytes);
  if (tick !== undefined) parseField(field.number(), Math.min(tick, replay.lastTick), ['tick']);
  const loader = new KeyframeLoader(replay, World.partsOf(world));
  const files = await loader.decodeFiles();
  const { simulation, exclusively } = World.partsOf(world);
  const entry = replay.keyframes.findLast((at) => at.tick <= (tick ?? Infinity)) ?? replay.keyframes[0];
  const { pendingInputs = {}, callCount } = containerOf(replay).read(entry.chunk, (record: KeyframeRecord) => record);
  const [present, filesBefore] = [simulation.captureState(), simulation.assets.files];
  return exclusively(() => {
    try {
      for (const file of files) simulation.assets.add(file);
      return checkpointOf(simulation, loader.load(entry), {
        pendingInputs,
        callCount,
        approximate: loader.inexactness,
      });
    } catch (error) {
      simulation.assets.revert(filesBefore);
      throw error;
    } finally {
      simulation.restoreState(present);
    }
  });
}
