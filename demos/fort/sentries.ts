import { defineSystem, math } from 'reprise';
import { components, crewOf, enemyOf, matchOf, sides } from './components.ts';
import { sentryPlace, solidMask } from './level.ts';
import { tankPlace } from './sight.ts';
import { along, bearingOf, throwVelocity } from './turret.ts';

const { vec3, quat } = math;

/** Ticks between rounds. */
const roundInterval = 20;
/** Metres a second, and metres by which a round may stray. */
const [roundSpeed, spread] = [260, 1.6];

/** Each fort's machine gun fires at the enemy's tank while it can see it. */
export const guarding = defineSystem({
  name: 'guarding',
  after: 'spotting',
  components,
  run(context) {
    if (context.tick % roundInterval !== 0 || matchOf(context).winner) return;
    for (const side of sides) {
      const { isExposed, returns } = crewOf(context, enemyOf(side));
      if (!isExposed || returns !== undefined) continue;
      const owner = `${side} sentry`;
      const stray = (): number => spread * (2 * context.random(owner) - 1);
      const target = vec3.add(tankPlace(context, enemyOf(side)), [stray(), 0, stray()]);
      const bearing = bearingOf(vec3.subtract(target, sentryPlace(side)));
      const position = vec3.add(sentryPlace(side), vec3.add(along(bearing, 1.5), [0, 0.65, 0]));
      const velocity = throwVelocity(position, target, vec3.distance(position, target) / roundSpeed, context.gravity);
      context.set(owner, { transform: { rotation: quat.fromAxisAngle([0, 1, 0], bearing) } });
      context.spawn({
        transform: { position },
        projectile: { velocity, mass: 0.05, dragCoefficient: 0, owner, mask: solidMask },
      });
    }
  },
});
