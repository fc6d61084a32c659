import { playDuel } from './rollback.ts';

const peers = await playDuel();
for (const { world, session, events } of peers) {
  const counts = ['predicted', 'cancelled', 'confirmed'].map(
    (wanted) => `${events.filter(({ status }) => status === wanted).length} ${wanted}`,
  );
  console.log(
    `tick ${world.tick}, hash ${world.hash()}; ${session.stats.rollbacks} rollbacks; events: ${counts.join(', ')}`,
  );
}
process.exitCode = new Set(peers.map(({ world }) => world.hash())).size === 1 ? 0 : 1;
