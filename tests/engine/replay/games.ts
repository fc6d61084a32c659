import { buildReplayWorld } from '../../../engine/replay/open.ts';
import { recordReplay } from '../../../engine/replay/recorder.ts';
import { readReplay } from '../../../engine/replay/replay.ts';
import { boost, createGame, game } from '../kernel.ts';

export const openGame = (bytes, options = {}) => buildReplayWorld(game, readReplay(bytes), options);

/** A recorder whose file is in memory. `bytes()` is what has been written so far. */
export function recordInMemory(world, options = {}) {
  const written = [];
  const recorder = recordReplay(world, (part) => written.push(part), options);
  return { recorder, written, bytes: () => new Uint8Array(Buffer.concat(written)) };
}

export const gameScene = {
  seed: 'replay',
  entities: [{ name: 'first', mover: {}, tag: { text: 'é', marks: [1, 2], cells: [[1, 2]] } }],
  timeline: [{ time: 0.5, spawn: { name: 'late', mover: { speed: 3 } } }],
};

/** A game with every kind of call, and the hash at the end of each of its ticks. */
export async function playGame(ticks, options = {}) {
  const world = await createGame({}, gameScene);
  const file = recordInMemory(world, options);
  const hashes = [];
  for (let tick = 0; tick <= ticks; tick++) {
    if (tick) world.step();
    if (tick % 20 === 0) world.spawn({ name: `at ${tick}`, mover: {}, tag: { friend: 'first', cells: [[tick]] } });
    if (tick % 20 === 10) world.perform(boost, { id: 1, by: 0.5 });
    if (tick % 40 === 15) world.remove(world.find(`at ${tick - 15}`));
    if (tick % 9 === 0) world.set(1, { tag: { marks: [tick] } });
    if (tick % 7 === 0) world.input('a', { push: (tick % 3) - 1 });
    hashes.push(world.hash());
  }
  file.recorder.finish();
  return { world, hashes, bytes: file.bytes(), written: file.written };
}
