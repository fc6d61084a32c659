import { flammable } from '../../components/flammable.ts';
import type { Component, ValuesOf } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';

/** A fragment takes flames with it if it has this share of the solid's volume. */
const leastBurning = 0.05;

/** The `flammable` of a fragment that has a share of a solid's volume. With over half, it takes the solid's explosion. */
export function bequeathFuel(
  context: Context<Component>,
  id: number,
  share: number,
): ValuesOf<typeof flammable> | undefined {
  const fuel = context.get(id, flammable);
  if (!fuel) return undefined;
  const explosion = share > 0.5 ? fuel.explosion : undefined;
  if (explosion) context.set(id, { flammable: { explosion: null } });
  return { ...fuel, explosion, flames: 0, origin: [0, 0, 0], burning: fuel.burning && share > leastBurning };
}
