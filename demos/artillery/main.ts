import { element, write } from '../page/elements.ts';
import { framed } from '../page/framing.ts';
import { Screen } from '../page/screen.ts';
import { showHud } from './hud.ts';
import { Hands } from './input.ts';
import { Match } from './match.ts';
import { createBattlefield } from './rules.ts';
import { sightedPoint } from './sight.ts';

async function play(): Promise<void> {
  const canvas = element<HTMLCanvasElement>('picture');
  const seed = new URLSearchParams(location.search).get('seed') ?? `${Date.now()}`;
  const [screen, world] = await Promise.all([Screen.open(canvas), createBattlefield('../scenes/', seed)]);
  const match = new Match(world);
  const hands = new Hands(canvas, element('rewind'));
  element('again').addEventListener('click', () => match.restart());

  let last = await new Promise(requestAnimationFrame);
  for (;;) {
    const now = await new Promise(requestAnimationFrame);
    const elapsed = Math.min((now - last) / 1000, 0.1);
    last = now;
    const buttons = hands.read(elapsed);
    const frame = match.update(elapsed, { aim: sightedPoint(world, screen.size, hands.sight), ...buttons });
    screen.draw(frame.snapshot, framed(frame.camera, screen.size));
    showHud(world, frame, hands.sight);
  }
}

play().catch((error: Error) => {
  delete document.body.dataset.mode;
  write('status', `The game cannot run: ${error.message}`);
});
