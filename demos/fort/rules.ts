import { defineSystem, loadScene, type World, type WorldOptions } from 'reprise';
import { components, crewOf, type GameContext, matchOf, type Own, type Side, sides } from './components.ts';
import { damage } from './damage.ts';
import { defences, level, tank } from './level.ts';
import { guarding } from './sentries.ts';
import { spotting } from './sight.ts';
import { commanding, screening } from './tanks.ts';

function replaceTank(context: GameContext, side: Side): void {
  context.remove(`${side} tank`);
  for (const part of tank(side, context.time)) context.spawn(part);
}

function startRound(context: GameContext): void {
  for (const component of ['fragment', 'breakable', 'smoke', 'projectile'] as const)
    for (const id of context.query(component)) if (context.has(id)) context.remove(id);
  for (const side of sides) {
    if (context.find(`${side} beacon`)) context.remove(`${side} beacon`);
    for (const piece of defences(side)) context.spawn(piece);
    replaceTank(context, side);
  }
  context.set('match', { match: { winner: null } });
}

const referee = defineSystem({
  name: 'referee',
  components,
  run(context) {
    const { winner, nextRound } = matchOf(context);
    if (winner && context.time >= nextRound) startRound(context);
    for (const side of sides)
      if (context.time >= (crewOf(context, side).returns ?? Infinity)) replaceTank(context, side);
  },
});

/** What a world needs to play the game, or to open a replay of it. */
export const definitions = {
  gameVersion: 1,
  components,
  systems: [commanding, damage, screening, spotting, guarding, referee],
};

/** `base` is where the files of demos/scenes are. */
export function createField(base: string, record: WorldOptions['record'] = false): Promise<World<Own>> {
  return loadScene(level, { ...definitions, base, record });
}
