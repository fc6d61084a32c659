// Flammable things that are not ground: each burns as a whole.
import { breakable } from '../../components/breakable.ts';
import { fire, fireStrength } from '../../components/fire.ts';
import { charOf, type Flammable, flammable } from '../../components/flammable.ts';
import { pointToLocal, pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { boundsOfOutline, fireSizeOf, type Outline, outlineOf, partsOf } from '../../queries/burning/outline.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { watersOf } from '../../queries/water/waters.ts';

/** The seconds of heat that a thing loses in each second. Flames that give less never light it. */
const cooling = 0.1;
/** Water that is this far up a thing puts it out. */
const drownedShare = 0.25;

/** What is left of a solid's strength. It falls in eighths, since each change has its structure checked again. */
function soundness(char: number): number {
  const side = 1 - (0.97 * Math.floor(8 * char)) / 8;
  return side * side;
}

/** The point that is a share of the way up an outline, over its middle. */
function pointUp(outline: Outline, share: number): vec3.Vec3 {
  const [, bottom, , , top] = boundsOfOutline(outline);
  return [outline.position[0], bottom + share * (top - bottom), outline.position[2]];
}

function isDrowned(context: Context<Component>, outline: Outline): boolean {
  const waters = watersOf(context);
  return waters.surfaces.length > 0 && waters.around(pointUp(outline, drownedShare)) !== undefined;
}

/** Gives a thing flames. They stand on its top, where their smoke and their light start. */
function ignite(context: Context<Component>, id: number, outline: Outline, position: vec3.Vec3, by: number): void {
  const { fuel, burnt } = context.view(id, flammable) as Flammable;
  const pose = worldPose(context, id);
  const flames = context.spawn(
    {
      parent: id,
      transform: { position: pointToLocal(pose, pointUp(outline, 1)) },
      fire: { size: fireSizeOf(outline), duration: fuel - burnt },
    },
    { cause: [context.causeOf(id), 'flames', burnt] },
  );
  context.set(id, { flammable: { burning: true, heat: 0, flames, origin: pointToLocal(pose, position) } });
  context.emit({ type: 'ignite', position, source: id, target: by });
}

/** Gives a thing some seconds' worth of flames at a point. `by` is what they come from. */
export function warm(
  context: Context<Component>,
  id: number,
  outline: Outline,
  seconds: number,
  position: vec3.Vec3,
  by: number,
): void {
  const settings = context.view(id, flammable) as Flammable;
  if (isDrowned(context, outline)) return;
  const heat = Math.max(settings.heat - cooling * (context.time - settings.heatTime), 0) + seconds;
  if (heat >= settings.resistance) ignite(context, id, outline, position, by);
  else context.set(id, { flammable: { heat, heatTime: context.time } });
}

function weaken(context: Context<Component>, id: number, before: Flammable, after: Flammable): void {
  const factor = soundness(charOf(after)) / soundness(charOf(before));
  if (factor === 1) return;
  for (const part of partsOf(context, solidsOf(context), id)) {
    const strength = context.view(part.id, breakable)?.strength;
    if (strength) context.set(part.id, { breakable: { strength: Math.max(strength * factor, 1e-6) } });
  }
}

/** Some seconds of a thing that burns, or that has been lit or put out by an edit. */
export function burnThing(context: Context<Component>, id: number, seconds: number): void {
  const settings = context.view(id, flammable) as Flammable;
  const { burning, fuel, explosion } = settings;
  const flames = context.parentOf(settings.flames) === id ? context.view(settings.flames, fire) : undefined;
  const age = context.time - (flames?.startTime ?? 0);
  const burnt = Math.min(settings.burnt + seconds, fuel);
  const isLit = burning && flames && flames.dousedAge === undefined;
  const isSpent = burning && burnt > fuel - 1e-9;
  if (isLit || isSpent) {
    const after = { ...settings, burnt: isSpent ? fuel : burnt };
    context.peek(flammable).numbers[context.write(flammable, id) + context.peek(flammable).offsets.burnt] = after.burnt;
    weaken(context, id, settings, after);
    const duration = age + fuel - burnt;
    if (flames && !isSpent && Math.abs(duration - flames.duration) > seconds)
      context.set(settings.flames, { fire: { duration } });
  }
  const outline = outlineOf(context, solidsOf(context), id);
  if (burning && !isSpent && outline && !isDrowned(context, outline)) {
    if (!settings.flames) {
      ignite(context, id, outline, pointToWorld(worldPose(context, id), settings.origin), 0);
      return;
    }
    if (isLit) {
      const top = pointUp(outline, 1);
      if (vec3.distance(top, worldPose(context, settings.flames).position) > 1e-3)
        context.set(settings.flames, { transform: { position: pointToLocal(worldPose(context, id), top) } });
      return;
    }
  }
  const { position } = outline ?? worldPose(context, id);
  context.set(id, { flammable: { burning: false, flames: 0 } });
  if (flames && !isSpent && fireStrength(flames, age) > 0) context.set(settings.flames, { fire: { dousedAge: age } });
  if (!isSpent && settings.flames) context.emit({ type: 'douse', position, source: id });
  if (isSpent && explosion && settings.burnt < fuel)
    context.spawn(
      { transform: { position }, explosion: { ...context.get(id, flammable)?.explosion, owner: id } },
      { cause: [context.causeOf(id), 'spent'] },
    );
}
