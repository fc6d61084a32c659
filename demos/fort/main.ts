import { readSnapshot } from 'reprise';
import { announce, element, write } from '../page/elements.ts';
import { Screen } from '../page/screen.ts';
import { Controls } from './controls.ts';
import { showHud } from './hud.ts';
import { createField } from './rules.ts';
import { joinTabs, takeSeat } from './tabs.ts';
import { aimedPoint, FollowingCamera } from './view.ts';

/** Milliseconds without a frame, after which the worker's timer keeps the session going. A match with only the bot waits for a hidden tab. */
const longestWait = 50;

async function play(): Promise<void> {
  const canvas = element<HTMLCanvasElement>('picture');
  const [side, screen, world] = await Promise.all([takeSeat(), Screen.open(canvas), createField('../scenes/')]);
  const controls = new Controls(canvas);
  const following = new FollowingCamera(side);
  // The first frames are slow, and the bot must not play through them.
  for (let frame = 0; frame < 3; frame++) {
    screen.draw(world.snapshot(), following.update(world, 0, screen.size));
    await new Promise(requestAnimationFrame);
  }
  let aim = [0, 0, 0];
  const session = joinTabs(world, side, () => ({ ...controls.read(), aim }));

  let updated = performance.now();
  function update(): number {
    const now = performance.now();
    const { alpha, events, notices } = session.update((now - updated) / 1000);
    updated = now;
    for (const { status, event } of events)
      if (status === 'confirmed' && event.type === 'loss' && !document.hidden)
        announce(`The ${event.side} ${event.what} is destroyed`);
    for (const notice of notices) {
      if (notice.type === 'join' && notice.player !== side) announce(`A player has taken ${notice.player}`);
      if (notice.type === 'leave') announce(`The bot has taken ${notice.player}`);
    }
    return alpha;
  }
  new Worker('metronome.js', { type: 'module' }).addEventListener('message', () => {
    const isAlone = side === 'red' && session.stats.peers.length === 0;
    if (isAlone && document.hidden) updated = performance.now();
    else if (performance.now() - updated > longestWait) update();
  });

  for (let last = await new Promise(requestAnimationFrame); session.status !== 'ended'; ) {
    const now = await new Promise(requestAnimationFrame);
    const snapshot = world.snapshot(update());
    const { size } = screen;
    const camera = following.update(readSnapshot(snapshot), (now - last) / 1000, size);
    last = now;
    if (side) aim = aimedPoint(world, side, camera, size, controls.pointer);
    screen.draw(snapshot, camera);
    showHud(world, side, { camera, size, aim });
    document.body.dataset.side = side ?? 'none';
    write('status', session.status === 'playing' ? '' : 'Looking for the first tab…');
  }
  write('status', `The match is over: ${session.endReason}. Reload to play again.`);
}

play().catch((error: Error) => write('status', `The game cannot run: ${error.message}`));
