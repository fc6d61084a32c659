import { body } from '../../components/body.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { hasWeight } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { physics } from '../bodies/bodies.ts';
import type { Subject } from './subject.ts';

/** A solid's kg/m³, and the `shape.density` that keeps it so once it has broken, if it needs one. */
export function densitiesOf(context: Context<Component>, subject: Subject): [number, number?] {
  const { solid, form, substance } = subject;
  const settings = context.view(solid.body, body);
  const { lumps } = context.resource(physics) ?? {};
  if (!settings || !lumps || !hasWeight(solid)) return [solid.shape.density || substance.density];
  if (solid.shape.pieces && solid.shape.density && !settings.mass) return [solid.shape.density, solid.shape.density];
  const parts = solidsOf(context).byBody.get(solid.body)?.filter(hasWeight) ?? [];
  const volume = form.bulk.volume * swellOf(subject);
  const { mass } = lumps.weigh(parts, settings)[parts.indexOf(solid)];
  // An unbroken mesh weighs what its hull would.
  const fullness = volume / lumps.unitLump(solid).mass;
  const isSolid = Math.abs(fullness - 1) < 1e-5;
  return [mass / volume, isSolid ? undefined : (solid.shape.density ?? settings.density) / fullness];
}

/** How much a solid's volume has grown since it broke. */
export const swellOf = ({ solid, form }: Subject): number =>
  Math.abs(vec3.divide(solid.fit.scale, form.pieces.scale).reduce((product, part) => product * part));
