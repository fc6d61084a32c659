import { createSession } from 'reprise/net';
import { createCounting, pushOf } from '../match.ts';

/** Plays a host and a guest by the real clock to the end of a match. Each of `between` must cut the guest off. */
export async function playPair(transportOf, between = []) {
  const worlds = [await createCounting(), await createCounting({ seed: 'another' })];
  const options = { input: pushOf, timeout: 60 };
  const host = createSession(worlds[0], { ...options, players: ['ann'] });
  const guest = createSession(worlds[1], { ...options, players: ['bob'], transport: await transportOf(host) });
  const notices = [];
  let last = performance.now();
  const until = async (isDone) => {
    while (!isDone()) {
      await new Promise((resume) => setTimeout(resume, 16));
      const now = performance.now();
      notices.push(...host.update((now - last) / 1000).notices);
      guest.update((now - last) / 1000);
      last = now;
    }
  };
  for (const [round, action] of [() => {}, ...between].entries()) {
    action();
    const joins = () => notices.filter(({ type, player }) => type === 'join' && player === 'bob').length;
    await until(() => joins() > round || guest.endReason);
    const goal = worlds[0].tick + 30;
    await until(() => worlds[0].tick > goal);
  }
  host.close();
  await until(() => host.status === 'ended' && guest.status === 'ended');
  return {
    hashes: worlds.map((world) => world.hash()),
    players: worlds[1].players,
    endReason: guest.endReason,
    desyncs: notices.filter(({ type }) => type === 'desync'),
  };
}

/** What `playPair` must give. */
export const agreement = ({ hashes: [hash] }) => ({
  hashes: [hash, hash],
  players: ['ann', 'bob'],
  endReason: 'the match is over',
  desyncs: [],
});
