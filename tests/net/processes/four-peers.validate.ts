import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../tools/folders.ts';
import { playFourPeers } from './four-peers.ts';

const folder = temporaryFolder();
const minutes = 10;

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
    // From the second minute on, when the code is compiled. A leak of 100 bytes a tick would add 2.9 MB.
    expect(held.at(-1) - held[1]).toBeLessThan(2);
  }
});
