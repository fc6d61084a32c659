import { defineSystem, math, raycast, type Vec3, visibility, worldPose } from 'reprise';
import { components, enemyOf, type GameReader, type Side, sides } from './components.ts';
import { sentryPlace, solidMask } from './level.ts';

const { vec3 } = math;

/** A tank is hidden by smoke that lets less than this share of light through. */
const leastVisibility = 0.3;
/** Ticks between looks. */
const lookInterval = 30;
/** Metres. It is further than a tank can shoot, so a fort must be attacked through smoke. */
export const sentryRange = 31;

/** The middle of a tank. */
export const tankPlace = (reader: GameReader, side: Side): Vec3 =>
  vec3.add(worldPose(reader, `${side} tank`).position, [0, 1.4, 0]);

/** Whether no solid lies between two points, but for those of the entities in `ignore`. */
export function isClear(reader: GameReader, from: Vec3, to: Vec3, ignore: readonly (string | number)[]): boolean {
  const distance = vec3.distance(from, to);
  return distance < 0.01 || !raycast(reader, from, vec3.subtract(to, from), distance, { mask: solidMask, ignore });
}

function canSee(reader: GameReader, from: Vec3, to: Vec3): boolean {
  return isClear(reader, from, to, ['red tank', 'blue tank']) && visibility(reader, from, to) > leastVisibility;
}

/** Finds who can see whom. That is state, so the bot, the sentries and the page all go by the same. */
export const spotting = defineSystem({
  name: 'spotting',
  components,
  run(context) {
    if (context.tick % lookInterval !== 0) return;
    const isSeen = canSee(context, tankPlace(context, 'red'), tankPlace(context, 'blue'));
    for (const side of sides) {
      const [sentry, target] = [vec3.add(sentryPlace(enemyOf(side)), [0, 0.7, 0]), tankPlace(context, side)];
      const isExposed = vec3.distance(sentry, target) < sentryRange && canSee(context, sentry, target);
      context.set(`${side} tank`, { crew: { isSeen, isExposed } });
    }
  },
});
