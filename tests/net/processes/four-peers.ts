import { fork } from 'node:child_process';
import { expect, onTestFinished } from 'vitest';
import { buildScript } from '../../../tools/build/script.ts';
import { allEqual, noticesOf } from '../match.ts';
import { Children } from './children.ts';
import { startRelay } from './udp.ts';

/**
 * Plays one of peer.ts's games between four processes, of which one joins late and one is killed and returns, and requires equal
 * hashes at the end. `meanwhile` runs once all four are there.
 */
export async function playFourPeers(game, bundle, meanwhile) {
  await buildScript('tests/net/processes/peer.ts', bundle, { sourcemap: false });
  const children = new Children();
  const start = (...parameters) => {
    const child = children.add(fork(bundle, [game, ...parameters], { silent: true, execArgv: [] }));
    const peer = { name: parameters[0], child, notices: [], tick: 0 };
    child.on('message', ({ notices = [], ...news }) => Object.assign(peer, news).notices.push(...notices));
    return peer;
  };
  const host = start('host');
  await children.until(() => host.port);
  const relay = await startRelay(host.port, { delay: 150, jitter: 30, loss: 0.1 });
  onTestFinished(relay.stop);
  const join = (name) => start(name, String(relay.port));
  const comings = (name) =>
    noticesOf(host, 'join', 'leave').flatMap(({ type, player }) => (player === name ? type : []));
  const play = (ticks) => {
    const goal = host.tick + ticks;
    return children.until(() => host.tick >= goal);
  };

  const [steady, doomed] = [join('steady'), join('returning')];
  await play(60);
  await children.kill(doomed.child);
  const late = join('late');
  await play(45);
  const returned = join('returning');
  await children.until(() => comings('late').length > 0 && comings('returning').length >= 3);
  const peers = [host, steady, late, returned];
  await meanwhile({ peers, play, children });
  host.child.send('close');
  await children.until(() => peers.every(({ hash }) => hash));

  expect(peers.map(({ endReason, tick, hash }) => [endReason, tick, hash])).toEqual(
    allEqual(4, ['the match is over', host.tick, host.hash]),
  );
  // A mended desync would end with equal hashes too.
  expect(peers.flatMap((peer) => noticesOf(peer, 'desync'))).toEqual([]);
  expect([comings('late'), comings('returning')]).toEqual([['join'], ['join', 'leave', 'join']]);
  expect(peers.reduce((sum, { stats }) => sum + stats.rollbacks, 0)).toBeGreaterThan(0);
  expect(relay.counts.lost).toBeGreaterThan(relay.counts.passed / 20);
  return peers;
}
