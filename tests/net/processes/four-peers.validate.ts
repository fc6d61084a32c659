import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../tools/folders.ts';
import { playFourPeers } from './four-peers.ts';

const folder = temporaryFolder();
const minutes = 10;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

test('ten minutes behind a bad relay end with equal hashes, in flat memory', async () => {
  const samples = [];
  let stats;
  const peers = await playFourPeers('duel', join(folder.path, 'peer.mjs'), async ({ peers, play, children }) => {
    for (let minute = 0; minute < minutes; minute++) {
      await play(3600);
      stats = peers.map((peer) => peer.stats);
      for (const peer of peers) {
        peer.memory = undefined;
        peer.child.send('memory');
      }
      await children.until(() => peers.every(({ memory }) => memory));
      samples.push(peers.map(({ memory }) => memory / 1e6));
    }
  });
  for (const [index, { name, cpu, tick }] of peers.entries()) {
    const held = samples.map((sample) => sample[index]);
    const seconds = ((cpu.user + cpu.system) / 1e6).toFixed(0);
    console.log(name, `${tick} ticks, ${seconds} s of CPU; MB: ${held.map((one) => one.toFixed(1)).join(' ')}`);
    console.log(JSON.stringify(stats[index]));
    // One sample varies by half a megabyte with the states that are kept for rollback, so three are averaged. The first
    // minute is left out, while the code is compiled. A leak of 100 bytes a tick would add 2.2 MB in the six between.
    expect(mean(held.slice(-3)) - mean(held.slice(1, 4))).toBeLessThan(1.5);
  }
});
