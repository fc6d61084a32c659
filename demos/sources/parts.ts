import { type Entity, math, type Quat } from 'reprise';

export type Point = readonly [number, number, number];
export type Material = NonNullable<Entity['material']>;

/** Degrees about Z, then X, then Y. */
export function turned(yaw: number, pitch = 0, roll = 0): Quat {
  const about = (axis: Point, degrees: number): Quat => math.quat.fromAxisAngle(axis, (degrees * Math.PI) / 180);
  return math.quat.multiply(about([0, 1, 0], yaw), math.quat.multiply(about([1, 0, 0], pitch), about([0, 0, 1], roll)));
}

export function box(position: Point, halfExtents: Point, material: Material, rotation?: Quat): Entity {
  return { transform: { position, rotation }, shape: { kind: 'box', halfExtents }, material };
}

/** A cylinder or capsule from one point to another. */
export function rod(
  from: Point,
  to: Point,
  radius: number,
  material: Material,
  kind: 'cylinder' | 'capsule' = 'cylinder',
): Entity {
  const { vec3, quat } = math;
  const transform = {
    position: vec3.lerp(from, to, 0.5),
    rotation: quat.between([0, 1, 0], vec3.normalize(vec3.subtract(to, from))),
  };
  return { transform, shape: { kind, radius, halfHeight: vec3.distance(from, to) / 2 }, material };
}

export function ellipsoid(position: Point, scale: Point, material: Material, rotation?: Quat): Entity {
  return { transform: { position, scale, rotation }, shape: { kind: 'sphere', radius: 1 }, material };
}

/** A named entity with `parts` as its children. Parts that already have a parent keep it. */
export function group(
  name: string,
  position: Point,
  rotation: Quat,
  parts: readonly Entity[],
  own: Entity = {},
): Entity[] {
  return [{ name, transform: { position, rotation }, ...own }, ...parts.map((part) => ({ parent: name, ...part }))];
}

export function times<Item>(count: number, make: (index: number) => Item | Item[]): Item[] {
  return Array.from({ length: count }, (_, index) => make(index)).flat() as Item[];
}

/** Something on each side of a centre line. */
export function bothSides<Item>(make: (side: number) => Item | Item[]): Item[] {
  return times(2, (index) => make(2 * index - 1));
}

/** Trim, which takes no part in collisions, buoyancy or a flood's bed. */
export function onlySeen(part: Entity): Entity {
  return { ...part, shape: { ...part.shape, collides: false, formsBed: false } };
}

/** It collides in place of a model, which is only seen. */
export function unseen({ material: _, ...part }: Entity): Entity {
  return { ...part, shape: { ...part.shape, visible: false } };
}

/** The albedo that a model's brightest vertex colour stands for. */
export const fullColor = 0.6;

/** One of `models/`, only seen. A colour in `material` multiplies its own. */
export function model(name: string, material: Material, transform?: Entity['transform']): Entity {
  const color = material.color && math.vec3.scale(material.color as Point, fullColor);
  return onlySeen({
    transform,
    shape: { kind: 'mesh', src: `${name}.glb`, bouncesLight: false },
    material: { ...material, color },
  });
}

/** Bare ground about a point: a trodden patch, or wheel tracks that run along `yaw`. */
export function worn(
  kind: 'earth' | 'ruts',
  position: Point,
  [length, width]: readonly [number, number],
  yaw = 0,
  color: Point = [0.15, 0.11, 0.065],
): Entity {
  return { transform: { position, rotation: turned(yaw) }, decal: { kind, halfExtents: [length, 4, width], color } };
}
