import { math, type World } from 'reprise';
import { announce, element, write } from '../page/elements.ts';
import { battleOf, type Own } from './components.ts';
import { canFire } from './gun.ts';
import type { Frame } from './match.ts';
import { spareShellWorth } from './rules.ts';

/** Everything here but the news of kills is read from the world, and so rewinds with it. */
export function showHud(world: World<Own>, { mode, camera, kills }: Frame, [across, down]: number[]): void {
  const battle = battleOf(world);
  const { score, shells, outcome } = battle;
  Object.assign(document.body.dataset, { mode, outcome, ready: canFire(battle, world.time) });
  write('score', `${score}`);
  write('shells', '▮'.repeat(shells) || 'none');
  element('shells').ariaLabel = `${shells}`;
  write('targets', `${world.query('target').length}`);
  write('verdict', outcome === 'won' ? 'The valley is clear' : 'Out of shells');
  const bonus = outcome === 'won' && shells > 0 ? `, with ${shells * spareShellWorth} for spare shells` : '';
  write('total', `${score} points${bonus}`);
  Object.assign(element('sight').style, { left: `${100 * across}%`, top: `${100 * down}%` });

  const wind = world.get(world.query('air')[0], 'air')?.wind ?? [0, 0, 0];
  const [x, , z] = camera.position;
  const [toX, , toZ] = camera.target ?? [0, 0, 0];
  write('wind', `${math.vec3.length(wind).toFixed(0)} m/s`);
  element('vane').style.rotate = `${Math.atan2(wind[2], wind[0]) - Math.atan2(toZ - z, toX - x)}rad`;

  for (const { label, cause, worth } of kills) announce(`${label} ${cause} +${worth}`);
}
