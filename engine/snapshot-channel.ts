import type { Asset } from './assets/asset.ts';
import type { Component } from './component.ts';
import { RepriseError, refuseValue } from './error.ts';
import { requireSnapshot, type Snapshot } from './snapshot.ts';

/** A snapshot on its way to another thread, without the assets that have been sent before. */
export interface SnapshotMessage<C extends Component = Component> {
  readonly snapshot: Snapshot<C>;
  readonly sentBefore: readonly string[];
}

/** Makes the sending end of one channel. Every message must reach the receiver, in order. */
export function createSnapshotSender(): <C extends Component>(snapshot: Snapshot<C>) => SnapshotMessage<C> {
  const sent = new Set<string>();
  return (snapshot) => {
    requireSnapshot(snapshot);
    const sentBefore = Object.keys(snapshot.assets).filter((hash) => sent.has(hash));
    const fresh = Object.entries(snapshot.assets).filter(([hash]) => !sent.has(hash));
    for (const [hash] of fresh) sent.add(hash);
    return { snapshot: { ...snapshot, assets: Object.fromEntries(fresh) }, sentBefore };
  };
}

/** Makes the receiving end, which puts each snapshot's assets back. */
export function createSnapshotReceiver(): <C extends Component>(message: SnapshotMessage<C>) => Snapshot<C> {
  const received = new Map<string, Asset>();
  return (message) => {
    if (!message?.sentBefore) throw refuseValue(['message'], message, 'what a snapshot sender returned');
    const { snapshot, sentBefore } = message;
    const assets = { ...snapshot.assets };
    for (const asset of Object.values(assets)) received.set(asset.hash, asset);
    for (const hash of sentBefore) {
      const asset = received.get(hash);
      if (!asset)
        throw new RepriseError(`asset ${hash} was sent in an earlier message, which this receiver did not get`);
      assets[hash] = asset;
    }
    return Object.freeze({ ...snapshot, assets });
  };
}
