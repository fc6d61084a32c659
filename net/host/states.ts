import type { AssetFiles } from '../../engine/assets/asset.ts';
import { assetHashes, saveCheckpoint } from '../../engine/replay/open.ts';
import { pack } from '../../engine/replay/pack.ts';
import { World } from '../../engine/world.ts';
import { hostMessages } from '../protocol/messages.ts';
import type { Peer } from './peer.ts';

/** Saving a state takes the host's time, so it saves only so many, and so many bytes, a second. All who wait share one. */
const savesPerSecond = 2;
const savedBytesPerSecond = 1e6;
/** A guest has to run every tick since the state that it is given, so that is at most this many seconds old. */
const oldestState = 2;
/** A guest that keeps asking waits twice as long each time, up to this many seconds. */
const longestBackOff = 30;

/** Sends the files and the confirmed state to guests that join or have lost sync. */
export class StateSender {
  #now = 0;
  #nextSaveAt = 0;
  #saved: { readonly tick: number; readonly message: Uint8Array } | undefined;
  /** In the order that they asked. */
  readonly #waiting = new Set<Peer>();
  /** Guests share a file's message, for as long as one is being sent it. */
  readonly #fileMessages = new WeakMap<AssetFiles, WeakRef<ArrayBufferLike>>();

  constructor(private readonly world: World) {}

  /** Without a tick, it is for the latest state. A guest has one request at a time. */
  request(peer: Peer, tick = Infinity): void {
    if (this.#waiting.has(peer)) return;
    const { count, at } = peer.requests;
    const recent = this.#now - at > 2 * longestBackOff ? 0 : count;
    peer.requests = { count: recent + 1, at: this.#now };
    peer.request = { tick, notBefore: this.#now + (recent < 2 ? 0 : Math.min(2 ** (recent - 2), longestBackOff)) };
    this.#waiting.add(peer);
  }

  forget(peer: Peer): void {
    this.#waiting.delete(peer);
  }

  /** Gives the guests that have just been sent a state. */
  update(elapsed: number, confirmed: number): Peer[] {
    this.#now += elapsed;
    if (this.#now >= this.#nextSaveAt) this.#saved = undefined;
    const served: Peer[] = [];
    for (const peer of this.#waiting) {
      const { tick: wanted, notBefore } = peer.request as NonNullable<Peer['request']>;
      // Files go first, so that the state is fresh however long they take.
      this.#sendFiles(peer);
      if (peer.link.isSendingBulk || this.#now < notBefore) continue;
      const oldest = Math.max(confirmed - oldestState * this.world.tickRate, this.world.recording.firstTick);
      const tick = wanted >= oldest && wanted <= confirmed ? wanted : confirmed;
      this.#saved ??= this.#save(tick);
      if (this.#saved.tick !== tick) continue;
      peer.link.sendBulk(this.#saved.message);
      this.#waiting.delete(peer);
      served.push(peer);
    }
    return served;
  }

  #sendFiles(peer: Peer): void {
    for (const { asset, files } of World.partsOf(this.world).simulation.assets.files) {
      if (peer.files.has(asset.hash)) continue;
      peer.files.add(asset.hash);
      const buffer =
        this.#fileMessages.get(files)?.deref() ?? hostMessages.write({ type: 'file', payload: pack(files) }).buffer;
      this.#fileMessages.set(files, new WeakRef(buffer));
      peer.link.sendBulk(new Uint8Array(buffer));
    }
  }

  #save(tick: number): { tick: number; message: Uint8Array } {
    const { world } = this;
    // Inputs reach a guest by the log, where they can still be taken back.
    const checkpoint = { ...world.checkpoint(tick), pendingInputs: {} };
    const payload = saveCheckpoint(world, checkpoint, { without: assetHashes(world) });
    const files = World.partsOf(world).simulation.assets.files.map((file) => [file.files.src, file.asset.hash]);
    this.#nextSaveAt = this.#now + Math.max(1 / savesPerSecond, payload.length / savedBytesPerSecond);
    return { tick, message: hostMessages.write({ type: 'state', files, payload }) };
  }
}
