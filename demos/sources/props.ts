import { type Entity, math } from 'reprise';
import { box, group, type Material, model, onlySeen, type Point, rod, times, turned, unseen } from './parts.ts';

export const concrete: Material = { surface: 'concrete' };
const wood: Material = { surface: 'planks', color: [0.27, 0.17, 0.08] };
export const oldWood: Material = { surface: 'planks', color: [0.17, 0.125, 0.085] };
export const steel: Material = { surface: 'wornPaint', color: [0.035, 0.035, 0.035], roughness: 0.55, metallic: 0.4 };

export function paint(color: Point): Material {
  return { surface: 'wornPaint', color };
}

/** For a model that is mid grey. */
export function painted(color: Point): Material {
  return { ...paint(math.vec3.scale(color, 2)), roughness: 0.45 };
}

export function crate([x, y, z]: Point, half: number, yaw: number, density = 45): Entity {
  return { ...box([x, y + half, z], [half, half, half], wood, turned(yaw)), body: { density, friction: 0.7 } };
}

export function drum(name: string, [x, y, z]: Point, color: Point, mass = 16): Entity[] {
  const own = unseen({
    shape: { kind: 'cylinder', radius: 0.29, halfHeight: 0.44 },
    body: { mass, angularDamping: 0.4 },
  });
  return group(name, [x, y + 0.44, z], turned(0), [model('drum', painted(color))], own);
}

/** A blast wall: slabs on broad feet, side by side along X. */
export function blastWall(name: string, position: Point, yaw: number, slabs: number): Entity[] {
  const parts = times(slabs, (slab) =>
    model(
      'wall-slab',
      { ...concrete, color: [0.9, 0.85, 0.72] },
      { position: [(slab - (slabs - 1) / 2) * 1.54, 0, 0], rotation: turned(((slab * 7) % 5) - 2, (slab % 3) - 1) },
    ),
  );
  return group(name, position, turned(yaw), [...parts, unseen(box([0, 1.45, 0], [0.77 * slabs, 1.45, 0.14], {}))]);
}

export function sandbags(name: string, position: Point, yaw: number, length: number): Entity[] {
  const at = (along: number, y: number): Point => [along, y, -0.09 * along * along];
  const bags = times(5, (course) =>
    times(length - (course % 2), (bag): Entity => {
      const along = (bag - (length - 1 - (course % 2)) / 2) * 0.56;
      const odd = ((bag * 7 + course * 3) % 5) - 2;
      const color = math.vec3.scale([0.42, 0.34, 0.2 + 0.015 * odd], 1.1 + 0.05 * (((bag * 5 + course * 3) % 4) - 1.5));
      const rotation = turned(10 * along + 4 * odd + 180 * (bag % 2), 3 * odd, 1.5 * odd);
      return model(
        'sandbag',
        { ...concrete, color, roughness: 1 },
        { position: at(along, 0.06 + course * 0.135), rotation },
      );
    }),
  );
  const core = times(3, (third) => {
    const along = (third - 1) * length * 0.187;
    return unseen(box(at(along, 0.36), [length * 0.095, 0.36, 0.17], {}, turned(10 * along)));
  });
  return group(name, position, turned(yaw), [...bags, ...core]);
}

export function container(name: string, position: Point, yaw: number, color: Point, own?: Entity): Entity[] {
  const parts = [unseen(box([0, 1.3, 0], [2.99, 1.27, 1.17], {})), model('container', painted(color))];
  return group(name, position, turned(yaw), parts, own);
}

export function watchtower(name: string, position: Point, yaw: number): Entity[] {
  return group(name, position, turned(yaw), [
    model('watchtower', concrete),
    unseen(box([0, 5.55, 0], [1.3, 0.6, 1.3], {})),
  ]);
}

export function fence(name: string, from: Point, to: Point, posts: number): Entity[] {
  const at = (share: number, y: number): Point => [
    from[0] + (to[0] - from[0]) * share,
    y,
    from[2] + (to[2] - from[2]) * share,
  ];
  const uprights = times(posts, (post) =>
    rod(at(post / (posts - 1), -0.3), at((post + 0.02 * ((post * 7) % 3)) / (posts - 1), 1.35), 0.05, oldWood),
  );
  return group(name, [0, 0, 0], turned(0), [
    ...uprights,
    ...[0.55, 1.1].map((y) => rod(at(0, y), at(1, y), 0.028, oldWood)),
  ]);
}

/** Where a tank's gun ends, in the tank's frame. It faces +X. */
export const tankMuzzle: Point = [5.6, 1.95, 0];

/** A wreck is burnt out, with its turret knocked askew and its gun drooping. */
export function tank(name: string, position: Point, yaw: number, wrecked = false): Entity[] {
  const armour: Material = wrecked
    ? { ...paint([0.26, 0.24, 0.46]), roughness: 1 }
    : { surface: 'wornPaint', roughness: 0.55 };
  const turret = group(`${name} turret`, [0, 1.45, 0], wrecked ? turned(38, 4, -9) : turned(0), [
    model('tank-turret', armour),
    unseen(box([-0.2, 0.4, 0], [1.7, 0.4, 1.15], {})),
  ]);
  return group(name, position, turned(yaw), [
    model('tank-hull', armour),
    unseen(box([0, 0.75, 0], [3.1, 0.7, 1.65], {})),
    ...turret,
  ]);
}

/** Where a machine gun ends, in its frame. It faces +X. */
export const machineGunMuzzle: Point = [1.3, 0.95, 0];

export function machineGun(name: string, position: Point, yaw: number): Entity[] {
  const legs = (
    [
      [0.55, 0, 0],
      [-0.6, 0, 0.5],
      [-0.6, 0, -0.5],
    ] as const
  ).map((foot) => rod(foot, [0, 0.85, 0], 0.022, steel));
  return group(name, position, turned(yaw), [
    ...legs,
    box([-0.1, 0.94, 0], [0.3, 0.075, 0.05], steel),
    ...[-0.04, 0.04].map((z) => onlySeen(rod([-0.46, 0.88, z], [-0.46, 1, z], 0.014, oldWood))),
    rod([0.2, 0.95, 0], [0.55, 0.95, 0], 0.04, steel),
    rod([0.55, 0.95, 0], [machineGunMuzzle[0] - 0.03, 0.95, 0], 0.02, steel),
    box([0, 0.88, 0.16], [0.08, 0.09, 0.11], paint([0.1, 0.115, 0.055])),
  ]);
}
