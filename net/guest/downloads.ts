import type { AssetFiles } from '../../engine/assets/asset.ts';
import { decodeStored, type LoadedFile } from '../../engine/assets/read.ts';
import type { Checkpoint } from '../../engine/checkpoint.ts';
import { RepriseError, showValue } from '../../engine/error.ts';
import { loadCheckpoint } from '../../engine/replay/open.ts';
import { unpack } from '../../engine/replay/pack.ts';
import { World } from '../../engine/world.ts';

/** Reads the files and the states that the host sends, in order and in the background. */
export class Downloads {
  /** The last state that has been read. Whoever takes it clears this. */
  state: Checkpoint | undefined;
  failure: string | undefined;
  #work = Promise.resolve();
  #isStopped = false;

  constructor(private readonly world: World) {}

  addFile(payload: Uint8Array): void {
    this.#queue('a file', async () => {
      const { rules, assets } = World.partsOf(this.world).simulation;
      assets.add(await decodeStored(rules.assetTypes, unpack(payload) as AssetFiles));
    });
  }

  /** `names` has the `src` and the hash of each of the host's files. */
  addState(payload: Uint8Array, names: readonly (readonly string[])[]): void {
    this.#queue('the state', async () => {
      for (const [src, hash] of names) this.#name(src, hash);
      const state = await loadCheckpoint(this.world, payload);
      if (state.approximate) throw new RepriseError(`it is not exact, since ${state.approximate}`);
      this.state = state;
    });
  }

  stop(): void {
    this.#isStopped = true;
  }

  /** Systems find a file by its name, so one that is here under another must get the host's too. */
  #name(src: string, hash: string): void {
    const { assets } = World.partsOf(this.world).simulation;
    if (assets.loaded(src)?.hash === hash) return;
    const same: LoadedFile | undefined = assets.files.find(({ asset }) => asset.hash === hash);
    if (!same) throw new RepriseError(`it names ${showValue(src)}, which was not sent`);
    assets.add({ asset: same.asset, files: { ...same.files, src } });
  }

  #queue(what: string, read: () => Promise<void>): void {
    this.#work = this.#work
      .then(() => (this.#isStopped || this.failure ? undefined : read()))
      .catch((error) => {
        this.failure = `${what} from the host cannot be used: ${(error as Error)?.message}`;
      });
  }
}
