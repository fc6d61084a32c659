import { playDuel } from './rollback.ts';

const peers = await playDuel();
for (const { world, notices } of peers) {
  const counts = ['predicted', 'cancelled', 'confirmed'].map(
    (wanted) => `${notices.filter(({ status }) => status === wanted).length} ${wanted}`,
  );
  console.log(`tick ${world.tick}, hash ${world.hash()}; events: ${counts.join(', ')}`);
}
process.exitCode = peers[0].world.hash() === peers[1].world.hash() ? 0 : 1;
