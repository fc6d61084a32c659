import { clamp, vec3 } from '../../engine/math/index.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { Batch, WorldBox } from '../core/scene/batch.ts';
import { RenderScene } from '../core/scene/render-scene.ts';
import { relative, type View } from '../core/view.ts';
import { wordsPerTexel } from '../lights/cube.wesl';
import { type Decal, type PointLight, strongestFirst } from '../lights/lists.ts';
import { seenItems } from '../lights/seen.ts';
import { shadowSettings } from '../shadows/settings.ts';

/** All the instances of a batch, or the one in `slot`. */
export interface Caster {
  readonly batch: Batch;
  readonly slot?: number;
}

/** One shadow map that is to be drawn. */
export interface PlannedMap {
  readonly owner: PointLight | Decal;
  /** Relative to the camera. */
  readonly source: vec3.Vec3;
  readonly range: number;
  readonly side: number;
  readonly casters: readonly Caster[];
}

/** The side of a sharp map is this share of `shadowResolution`, within these limits. */
const sharpShare = 1 / 8;
const sharpSides = [64, 256] as const;
/** The side of the other maps is halved, within these limits, until they fit in this many words, which take 64 MB. */
const coarseSides = [16, 64] as const;
const mostCoarseWords = 2 ** 24;
/** An orthographic camera is taken to be this many metres back, so that where it stands does not rank the lights. */
const orthographicDistance = 1e6;

export const wordsIn = (side: number): number => 6 * side * side * wordsPerTexel;

const isOpaque = ({ traits }: Batch): boolean => traits.castsShadow && !traits.isTransparent;

function isWithin({ center, halfExtents }: WorldBox, point: vec3.Vec3, range: number): boolean {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++)
    squared += Math.max(Math.abs(center[axis] - point[axis]) - halfExtents[axis], 0) ** 2;
  return squared < range * range;
}

/** An endless plane, by itself, shades only what is on its far side from a source, which is seen only from that side. */
function shadesNothing(view: View, source: vec3.Vec3, { batch: { planeNormal, center } }: Caster): boolean {
  if (!planeNormal) return false;
  const eyeHeight = -vec3.dot(planeNormal, relative(view, center));
  return eyeHeight * (eyeHeight + vec3.dot(planeNormal, source)) >= 0;
}

/** Ground has many instances to an entity, and none that comes or goes, so it is taken as a whole batch. */
function castersAmong(scene: RenderScene, solids: readonly number[]): Caster[] {
  const instances = solids.flatMap((id) => scene.instancesOf(id)).filter(({ batch }) => isOpaque(batch));
  const standing = instances.filter(({ batch }) => !batch.traits.isGround);
  if (standing.length === 0) return [];
  const grounds = new Set(instances.flatMap(({ batch }) => (batch.traits.isGround ? batch : [])));
  return [...standing, ...Array.from(grounds, (batch) => ({ batch }))];
}

/** Gives a map to each light and each scorch mark in view that has anything to shade it. */
export function planMaps(frame: Frame): PlannedMap[] {
  const { view } = frame;
  const { shadows, shadowResolution, sharpLightShadows } = frame.settings(shadowSettings);
  const seen = frame.get(seenItems);
  const scene = frame.state(RenderScene);
  const lights = strongestFirst(
    seen.lights.flatMap(({ item }) => (shadows && item.castsShadow !== false ? item : [])),
    vec3.scale(view.forward, view.orthographic ? -orthographicDistance : 0),
  );
  const marks = seen.decals.flatMap(({ item }) => (item.blast ? { owner: item, ...item.blast } : []));
  const sharpSide = clamp(2 * Math.round((shadowResolution * sharpShare) / 2), ...sharpSides);
  const coarseCount = Math.max(lights.length - sharpLightShadows, 0) + marks.length;
  let coarseSide: number = coarseSides[1];
  while (coarseSide > coarseSides[0] && coarseCount * wordsIn(coarseSide) > mostCoarseWords) coarseSide /= 2;

  const opaque = lights.length > 0 ? scene.batches.filter(isOpaque).map((batch) => ({ batch })) : [];
  const ofLights = lights.map((owner, rank): PlannedMap => {
    const { position: source, range } = owner;
    const inWorld = vec3.add(source, view.position);
    const casters = opaque.filter(({ batch }) => isWithin(batch, inWorld, range));
    return { owner, source, range, casters, side: rank < sharpLightShadows ? sharpSide : coarseSide };
  });
  const ofMarks = marks.map(({ owner, source, solids }): PlannedMap => {
    const range = vec3.length(owner.halfExtents) + vec3.distance(source, owner.position);
    return { owner, source, range, casters: castersAmong(scene, solids), side: coarseSide };
  });
  return [...ofLights, ...ofMarks].filter(
    ({ source, casters }) => !casters.every((caster) => shadesNothing(view, source, caster)),
  );
}
