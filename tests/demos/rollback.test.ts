import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { playDuel } from '../../demos/examples/rollback.ts';
import { allEqual, keysOf } from '../net/match.ts';

test('two players and a late spectator on a bad line end in one state, and confirm the same explosions', async () => {
  const peers = await playDuel({ ticks: 120, random: seedrandom.alea('line') });
  const [host, guest, spectator] = peers;
  expect(peers.map(({ world }) => world.hash())).toEqual(allEqual(3, host.world.hash()));
  expect(keysOf(host, 'confirmed').filter((key) => key.startsWith('explosion')).length).toBeGreaterThan(1);
  expect(keysOf(guest, 'confirmed')).toEqual(keysOf(host, 'confirmed'));
  for (const peer of peers)
    expect(keysOf(peer, 'predicted').length).toBe(keysOf(peer, 'confirmed').length + keysOf(peer, 'cancelled').length);
  expect([host, guest, spectator].map(({ session }) => session.stats.rollbacks > 0)).toEqual([true, true, false]);
});
