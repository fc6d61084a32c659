import { applyForce, defineSystem, loadScene, math, pointToWorld, type World, worldPose } from 'reprise';
import { battleOf, components, type Own, updateBattle } from './components.ts';
import { damage, drowning } from './damage.ts';
import { gunnery, weather } from './gun.ts';
import { coursePoint, level } from './level.ts';

const { vec3 } = math;

export const spareShellWorth = 100;
/** Seconds after the last shell, in which a flood may still do its work. */
const lastChance = 14;
/** Radians a second round the course, and the most that a boat's motor pulls, in newtons. */
const [courseRate, mostThrust] = [0.17, 500];

/** Tows each boat by the bow towards its place on the course, which also turns it. */
const patrolling = defineSystem({
  name: 'patrolling',
  before: 'bodies',
  components,
  run(context) {
    for (const id of context.query('patrol', 'body')) {
      const patrol = context.get(id, 'patrol');
      const body = context.get(id, 'body');
      if (!patrol || !body?.submerged) continue;
      const bow = pointToWorld(worldPose(context, id), [1.5, 0, 0]);
      const ahead = vec3.subtract(coursePoint(patrol.phase + 0.4 + courseRate * context.time), bow);
      const pull = vec3.multiply(vec3.addScaled(ahead, body.velocity, -0.8), [250, 0, 250]);
      applyForce(context, id, vec3.scale(pull, mostThrust / Math.max(vec3.length(pull), mostThrust)), bow);
    }
  },
});

const referee = defineSystem({
  name: 'referee',
  components,
  run(context) {
    const { score, shells, lastShot, outcome } = battleOf(context);
    if (outcome !== 'open') return;
    if (context.query('target').length === 0)
      updateBattle(context, { outcome: 'won', score: score + shells * spareShellWorth });
    else if (shells === 0 && context.time - lastShot > lastChance) updateBattle(context, { outcome: 'lost' });
  },
});

/** `base` is where the files of demos/scenes are. Keyframes are close, since a rewind shows only those. */
export function createBattlefield(base: string, seed = level.seed): Promise<World<Own>> {
  return loadScene(
    { ...level, seed },
    {
      base,
      components,
      systems: [patrolling, gunnery, damage, drowning, weather, referee],
      record: { keyframeInterval: 12, memoryBudget: 256 * 1024 * 1024 },
    },
  );
}
