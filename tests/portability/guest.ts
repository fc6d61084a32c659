// Bundled, this runs in each engine under test. It takes its work from the test's server, and posts back its hashes.
import { loadReplay } from 'reprise';
import { collapse, openScene, play, ticks } from './scene.ts';

const server = globalThis.location?.origin ?? process.argv[2];

function hashesFrom(world, first) {
  world.seek(first);
  return Array.from({ length: ticks + 1 - first }, (_, index) => {
    if (index) world.step();
    return world.hash();
  });
}

async function work() {
  const { files, replay, keyframe } = await (await fetch(`${server}/work`)).json();
  return {
    engine: navigator.userAgent,
    played: play(await openScene(files)),
    replayed: hashesFrom(await loadReplay(new Uint8Array(replay)), 0),
    resumed: hashesFrom(await loadReplay(new Uint8Array(replay)), keyframe),
    collapse: await collapse(),
  };
}

const result = await work().catch((error) => ({ failure: `${error}\n${error.stack}` }));
await fetch(`${server}/result`, { method: 'POST', body: JSON.stringify(result) });
