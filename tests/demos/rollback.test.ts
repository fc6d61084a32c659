import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { playDuel } from '../../demos/examples/rollback.ts';

const keys = ({ notices }, wanted) => notices.filter(({ status }) => status === wanted).map(({ event }) => event.key);

test('two peers on a late, reordering channel end as they would on a perfect one', async () => {
  const [perfect] = await playDuel({ ticks: 150, longestDelay: 0 });
  const peers = await playDuel({ ticks: 150, longestDelay: 10, random: seedrandom.alea('channel') });
  expect(keys(perfect, 'confirmed').filter((key) => key.startsWith('explosion')).length).toBeGreaterThan(1);
  for (const peer of peers) {
    expect(peer.world.hash()).toBe(perfect.world.hash());
    expect(keys(peer, 'confirmed')).toEqual(keys(perfect, 'confirmed'));
    expect(keys(peer, 'predicted').length).toBe(keys(peer, 'confirmed').length + keys(peer, 'cancelled').length);
  }
  expect(peers.flatMap((peer) => keys(peer, 'cancelled')).length).toBeGreaterThan(0);
});
