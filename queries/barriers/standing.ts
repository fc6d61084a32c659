// Barriers are the solids that effects stop at: those that are fixed, and doors and panels that stand still.
import { type Body, body } from '../../components/body.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsOverlap } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { hasVolume, isFragment, type Solid } from '../solids/solid.ts';
import { solidsOf } from '../solids/solids.ts';

export interface Barrier {
  readonly solid: Solid;
  /** Equal exactly for the same entity with the same form in the same place. */
  readonly key: string;
  /** The times between which it stands. */
  readonly since: number;
  readonly until: number;
}

/** A panel is at least this many metres wide, and this many times as wide as it is thick. */
const [narrowestPanel, panelFlatness] = [0.6, 4];

/** The sides of the box round a solid in its own frame, in metres, the shortest first. */
export const sidesOf = ({ form, pose }: Solid): number[] =>
  vec3
    .multiply(vec3.subtract(form.max, form.min), pose.scale)
    .map(Math.abs)
    .sort((a, b) => a - b);

function isStillPanel(reader: Reader<Component>, solid: Solid): boolean {
  if (isFragment(solid)) return false;
  const [thickness, width] = sidesOf(solid);
  if (width < Math.max(narrowestPanel, panelFlatness * thickness)) return false;
  const { asleep, velocity, angularVelocity } = reader.view(solid.body, body) as Body;
  return asleep || ![...velocity, ...angularVelocity].some(Boolean);
}

const createKeys = () => new WeakMap<object, string>();

/** The barriers that meet a box now, in rising order of id, as if they had always stood. */
export function standingBarriers(reader: Reader<Component>, box: Bounds): Barrier[] {
  const solids = solidsOf(reader);
  const keys = reader.cached(createKeys);
  const panels = solids
    .partsWithin(box)
    .filter((solid) => isStillPanel(reader, solid) && boundsOverlap(solid.presentBounds, 0, box));
  return [...solids.fixedWithin(box), ...panels]
    .filter((solid) => hasVolume(solid) && solid.shape.collides)
    .sort((a, b) => a.id - b.id)
    .map((solid) => {
      const { id, formKey, pose } = solid;
      const key = keys.get(pose) ?? [id, formKey, pose.position, pose.rotation, pose.scale].join(' ');
      keys.set(pose, key);
      return { solid, key, since: -Infinity, until: Infinity };
    });
}
