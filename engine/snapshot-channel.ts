import type { Component } from './component.ts';
import { RepriseError, refuseValue } from './error.ts';
import type { Plain } from './fields/parse.ts';
import { isPlainContainer, RetainedGraph } from './retained-graph.ts';
import { requireSnapshot, type Snapshot } from './snapshot.ts';

/** A part of a snapshot that the receiver lacks. The parts inside it are left out of `value`, and named in `links`. */
interface Part {
  readonly id: number;
  readonly value: object;
  readonly links: readonly (readonly [key: string | number, id: number])[];
}

interface Update {
  readonly sequence: number;
  readonly root: number;
  /** Each comes after those that it links to. */
  readonly added: Part[];
  readonly dropped: number[];
}

/** A snapshot on its way to another thread, without what it shares with the one that was sent before. */
export interface SnapshotMessage<C extends Component = Component> {
  /** In a form of the engine's own. */
  readonly update: object;
  /** Never present: it carries the types of the world's components. */
  components?(known: C): void;
}

/** Makes the sending end of one channel. Every message must reach the receiver, in order. */
export function createSnapshotSender(): <C extends Component>(snapshot: Snapshot<C>) => SnapshotMessage<C> {
  let [sequence, lastId] = [0, 0];
  let added: Part[] = [];
  let dropped: number[] = [];
  let last: Snapshot | undefined;
  const files = new Set<object>();
  const sent: RetainedGraph<number> = new RetainedGraph({
    contentsOf: (node) => (!isPlainContainer(node) ? [] : Array.isArray(node) ? node : Object.values(node)),
    added(node, contents) {
      const keys = Array.isArray(node) ? undefined : contents.length ? Object.keys(node) : [];
      const links: [string | number, number][] = [];
      for (let index = 0; index < contents.length; index++) {
        const id = typeof contents[index] === 'object' ? sent.noteOf(contents[index]) : undefined;
        if (id) links.push([keys ? keys[index] : index, id]);
      }
      const value = (!isPlainContainer(node) ? node : keys ? { ...node } : [...contents]) as Plain;
      for (const [key] of links) value[key] = null;
      added.push({ id: ++lastId, value, links });
      return lastId;
    },
    dropped: (id) => dropped.push(id),
  });
  return (snapshot) => {
    requireSnapshot(snapshot);
    [added, dropped] = [[], []];
    sent.retain(snapshot);
    // A file stays with the receiver, so that scrubbing past its entity does not send it again.
    for (const asset of Object.values(snapshot.assets))
      if (asset.type !== 'grid' && !files.has(asset) && files.add(asset)) sent.retain(asset);
    if (last) sent.release(last);
    last = snapshot;
    return { update: { sequence: sequence++, root: sent.noteOf(snapshot) as number, added, dropped } satisfies Update };
  };
}

/** Makes the receiving end. What has not changed is the same object as in the snapshot before, as it is in a world. */
export function createSnapshotReceiver(): <C extends Component>(message: SnapshotMessage<C>) => Snapshot<C> {
  const parts = new Map<number, object>();
  let expected = 0;
  return <C extends Component>(message: SnapshotMessage<C>) => {
    if (!message?.update) throw refuseValue(['message'], message, 'what a snapshot sender returned');
    const { sequence, root, added, dropped } = message.update as Update;
    if (sequence !== expected)
      throw new RepriseError(
        `message ${sequence} came in place of message ${expected}, which this receiver did not get; it needs each one once, in order`,
      );
    expected++;
    for (const { id, value, links } of added) {
      const part = (links.length === 0 ? value : Array.isArray(value) ? [...value] : { ...value }) as Plain;
      for (const [key, inner] of links) part[key] = parts.get(inner);
      parts.set(id, part);
    }
    for (const id of dropped) parts.delete(id);
    return Object.freeze(parts.get(root) as Snapshot<C>);
  };
}
