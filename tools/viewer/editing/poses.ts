import { createSnapshot, math, type Pose, readSnapshot, type Vec3, worldPose } from 'reprise';
import type { Plain } from '../json-text.ts';
import { rounded } from '../json-values.ts';
import type { Item, Level } from './level.ts';

const { quat, vec3 } = math;

export const unitAxes: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const identityPose: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

/** An entity's transform as the scene gives it. */
export function givenPose(level: Level, { patch }: Item): Pose {
  const defaults = (level.scene.defaults as Plain | undefined)?.transform as Plain | undefined;
  const pose: Pose = { ...identityPose, ...(patch.transform ? defaults : {}), ...(patch.transform as Plain) };
  return { ...pose, rotation: quat.normalize(pose.rotation) };
}

/** Where an entity is in the world, with it and its ancestors as they are born. */
export function birthPose(level: Level, item: Item): Pose {
  const lineage = level.lineageOf(item).reverse();
  if (lineage.length === 1) return givenPose(level, item);
  const entities = lineage.map((one, at) => ({ ...(at ? { parent: at } : {}), transform: givenPose(level, one) }));
  return worldPose(readSnapshot(createSnapshot({ time: 0, entities })), lineage.length);
}

/** The transform that gives a child of `parent` this pose in the world. It undoes what `worldPose` does. */
export function localPose(parent: Pose, { position, rotation, scale }: Pose): Pose {
  const back = quat.conjugate(parent.rotation);
  const signs = parent.scale.map(Math.sign) as Vec3;
  const [x, y, z] = signs;
  const [i, j, k, w] = quat.multiply(back, rotation);
  const turned: Pose['rotation'] = [i * y * z, j * x * z, k * x * y, w];
  const stretch = unitAxes.map((axis) => vec3.length(vec3.multiply(quat.rotate(turned, axis), parent.scale)));
  return {
    position: vec3.divide(quat.rotate(back, vec3.subtract(position, parent.position)), parent.scale),
    rotation: turned,
    scale: vec3.divide(scale, vec3.multiply(stretch as Vec3, signs)),
  };
}

/** A pose as changes to a transform: rounded, and with `null` for each part that is the default. */
export function transformOf(pose: Partial<Pose>): Plain {
  const part = ([key, value]: [string, number[]]): [string, unknown] => {
    const tidy = rounded(value, key === 'position' ? 4 : 6);
    return [key, `${tidy}` === `${identityPose[key as keyof Pose]}` ? null : tidy];
  };
  return Object.fromEntries(Object.entries(pose).map(part));
}
