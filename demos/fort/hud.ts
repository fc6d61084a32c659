import { type Camera, math, type Vec3, type World, worldPose } from 'reprise';
import { element, write } from '../page/elements.ts';
import { pointOnScreen } from '../page/framing.ts';
import { crewOf, healthOf, matchOf, type Own, type Side, sides } from './components.ts';
import { tankPlace } from './sight.ts';
import { landingPlace, shellReload, smokeReload } from './turret.ts';

/** A place on the page is that of a point in this view. */
export interface Sighting {
  readonly camera: Camera;
  readonly size: readonly number[];
  readonly aim: readonly number[];
}

function fill(id: string, share: number): void {
  element(id).style.setProperty('--share', `${math.clamp(share, 0, 1)}`);
}

function pin(id: string, { camera, size }: Sighting, point: Vec3 | undefined): void {
  const place = point && pointOnScreen(camera, size, point);
  element(id).hidden = !place;
  if (place) Object.assign(element(id).style, { left: `${100 * place[0]}%`, top: `${100 * place[1]}%` });
}

function banner(world: World<Own>, own: Side | undefined): string {
  const { winner } = matchOf(world);
  if (winner) return winner === own ? 'The round is yours' : `The round goes to ${winner}`;
  const returns = own && crewOf(world, own).returns;
  return returns ? `A new tank in ${Math.ceil(returns - world.time)}` : '';
}

/** Everything here is read from the world, and so follows each rollback. */
export function showHud(world: World<Own>, own: Side | undefined, sighting: Sighting): void {
  const match = matchOf(world);
  for (const side of sides) {
    const { isSeen, returns } = crewOf(world, side);
    write(`${side}-rounds`, `${match[side]}`);
    write(`${side}-player`, side === own ? 'You' : world.players.includes(side) ? 'Player' : 'Bot');
    fill(`${side}-beacon`, healthOf(world, `${side} beacon`) / 100);
    fill(`${side}-tank`, healthOf(world, `${side} tank`) / 100);
    const isShown = !returns && !match.winner && (isSeen || !own || side === own);
    pin(`${side}-tank`, sighting, isShown ? math.vec3.add(tankPlace(world, side), [0, 3.2, 0]) : undefined);
  }
  write('banner', banner(world, own));
  if (!own) return;
  const { bearing, shellReady, smokeReady, returns, isExposed } = crewOf(world, own);
  const isActive = !returns && !match.winner;
  fill('shell', 1 - (shellReady - world.time) / shellReload);
  fill('smoke', 1 - (smokeReady - world.time) / smokeReload);
  pin(
    'sight',
    sighting,
    isActive ? landingPlace(worldPose(world, `${own} tank`).position, bearing, sighting.aim) : undefined,
  );
  Object.assign(document.body.dataset, { ready: world.time >= shellReady, exposed: isActive && isExposed });
}
