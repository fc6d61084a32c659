// Barriers are the solids that effects stop at: those that are fixed, and doors and panels that stand still.
import { type Body, body } from '../../components/body.ts';
import { transform } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsOverlap } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { tableOf } from '../../engine/storage/table-reader.ts';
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

function isPanel(solid: Solid): boolean {
  if (isFragment(solid)) return false;
  const [thickness, width] = sidesOf(solid);
  return width >= Math.max(narrowestPanel, panelFlatness * thickness);
}

function isStill(reader: Reader<Component>, solid: Solid): boolean {
  const { asleep, velocity, angularVelocity } = reader.view(solid.body, body) as Body;
  return asleep || ![...velocity, ...angularVelocity].some(Boolean);
}

const createCache = () => ({
  keys: new WeakMap<object, string>(),
  layout: -1,
  panels: [] as Solid[],
  revisions: '',
  still: { solids: [] as Solid[], signature: '' },
});

function keyOf(reader: Reader<Component>, { id, formKey, pose }: Solid): string {
  const { keys } = reader.cached(createCache);
  const key = keys.get(pose) ?? [id, formKey, pose.position, pose.rotation, pose.scale].join(' ');
  keys.set(pose, key);
  return key;
}

/** The parts of bodies that are barriers now, and a text that changes when they do. */
export function stillPanels(reader: Reader<Component>): {
  readonly solids: readonly Solid[];
  readonly signature: string;
} {
  const solids = solidsOf(reader);
  const cache = reader.cached(createCache);
  if (cache.layout !== solids.layoutRevision) cache.panels = [...solids.byBody.values()].flat().filter(isPanel);
  cache.layout = solids.layoutRevision;
  const revisions = `${cache.layout} ${tableOf(reader, body).revision} ${tableOf(reader, transform).revision}`;
  if (revisions !== cache.revisions) {
    const still = cache.panels.filter((solid) => isStill(reader, solid));
    cache.still = { solids: still, signature: still.map((solid) => keyOf(reader, solid)).join() };
  }
  cache.revisions = revisions;
  return cache.still;
}

/** The barriers that meet a box now, in rising order of id, as if they had always stood. */
export function standingBarriers(reader: Reader<Component>, box: Bounds): Barrier[] {
  const panels = stillPanels(reader).solids.filter(({ presentBounds }) => boundsOverlap(presentBounds, 0, box));
  return [...solidsOf(reader).fixedWithin(box), ...panels]
    .filter((solid) => hasVolume(solid) && solid.shape.collides)
    .sort((a, b) => a.id - b.id)
    .map((solid) => ({ solid, key: keyOf(reader, solid), since: -Infinity, until: Infinity }));
}
