import type { Entity } from 'reprise';
import { bothSides, box, ellipsoid, group, type Material, onlySeen, type Point, rod, times, turned } from './parts.ts';

export const concrete: Material = { surface: 'concrete' };
const wood: Material = { surface: 'planks' };
export const oldWood: Material = { surface: 'planks', color: [0.17, 0.125, 0.085] };
export const steel: Material = { surface: 'wornPaint', color: [0.035, 0.035, 0.035], roughness: 0.55, metallic: 0.4 };
const rubber: Material = { surface: 'soil', color: [0.03, 0.028, 0.025] };

export function paint(color: Point): Material {
  return { surface: 'wornPaint', color };
}

export function crate([x, y, z]: Point, half: number, yaw: number, density = 45): Entity {
  return { ...box([x, y + half, z], [half, half, half], wood, turned(yaw)), body: { density, friction: 0.7 } };
}

/** A steel drum with two rolling hoops and a rim at each end. */
export function drum(name: string, [x, y, z]: Point, color: Point, mass = 16): Entity[] {
  const hoops = [-0.43, -0.15, 0.15, 0.43].map((height) =>
    onlySeen(rod([0, height - 0.014, 0], [0, height + 0.014, 0], 0.302, paint(color))),
  );
  const own: Entity = {
    shape: { kind: 'cylinder', radius: 0.29, halfHeight: 0.44 },
    material: paint(color),
    body: { mass, angularDamping: 0.4 },
  };
  return group(name, [x, y + 0.44, z], turned(0), hoops, own);
}

/** A blast wall: slabs on broad feet, side by side along X. */
export function blastWall(name: string, position: Point, yaw: number, slabs: number): Entity[] {
  const parts = times(slabs, (slab) => {
    const x = (slab - (slabs - 1) / 2) * 1.56;
    const lean = turned(((slab * 7) % 5) - 2);
    return [
      box([x, 1.45, 0], [0.75, 1.45, 0.14], concrete, lean),
      box([x, 0.16, 0], [0.755, 0.2, 0.55], concrete, lean),
    ];
  });
  return group(name, position, turned(yaw), parts);
}

export function sandbags(name: string, position: Point, yaw: number, length: number): Entity[] {
  const parts = times(4, (course) =>
    times(length - (course % 2), (bag): Entity => {
      const along = (bag - (length - 1 - (course % 2)) / 2) * 0.56;
      const shade = 1 + 0.07 * (((bag * 5 + course * 3) % 4) - 1.5);
      return {
        transform: {
          position: [along, 0.09 + course * 0.17, -0.09 * along * along],
          scale: [0.62, 1, 1.1],
          rotation: turned(10 * along + ((bag * 3 + course) % 5) * 3 - 6, 0, 90),
        },
        shape: { kind: 'capsule', radius: 0.165, halfHeight: 0.14 },
        material: { surface: 'concrete', color: [0.3 * shade, 0.245 * shade, 0.15 * shade], roughness: 1 },
      };
    }),
  );
  return group(name, position, turned(yaw), parts);
}

export function container(name: string, position: Point, yaw: number, color: Point, own?: Entity): Entity[] {
  const skin = paint(color);
  const ribs = times(19, (rib) => box([(rib - 9) * 0.3, 1.3, 0], [0.07, 1.2, 1.21], skin));
  const frame = bothSides((side) => [
    ...[0.08, 2.52].map((y) => box([0, y, side * 1.16], [3.02, 0.08, 0.07], skin)),
    ...bothSides((end) => [
      box([end * 2.96, 1.3, side * 1.15], [0.08, 1.31, 0.09], skin),
      rod([end * 3.02, 0.1, side * 0.35], [end * 3.02, 2.5, side * 0.35], 0.02, steel),
    ]),
  ]);
  const trim = [...ribs, ...frame].map(onlySeen);
  return group(name, position, turned(yaw), [box([0, 1.3, 0], [2.99, 1.27, 1.17], skin), ...trim], own);
}

export function watchtower(name: string, position: Point, yaw: number): Entity[] {
  const corner = (index: number, y: number): Point => {
    const reach = 1.5 - 0.09 * Math.min(y, 5);
    return [[1, 1, -1, -1][index % 4] * reach, y, [1, -1, -1, 1][index % 4] * reach];
  };
  const sides = times(4, (side) => [
    rod(corner(side, -0.3), corner(side, 5), 0.09, oldWood),
    rod(corner(side, 5), corner(side, 7.2), 0.06, oldWood),
    ...[0.4, 2.7].flatMap((y) => [
      rod(corner(side, y), corner(side + 1, y + 2.2), 0.04, oldWood),
      rod(corner(side + 1, y), corner(side, y + 2.2), 0.04, oldWood),
    ]),
  ]);
  const cabin = bothSides((side) => [
    box([side * 1.2, 5.55, 0], [0.03, 0.5, 1.22], oldWood),
    box([0, 5.55, side * 1.2], [1.22, 0.5, 0.03], oldWood),
    box([side * 0.8, 7.35, 0], [0.88, 0.025, 1.55], paint([0.13, 0.14, 0.13]), turned(0, 0, -side * 18)),
  ]);
  return group(name, position, turned(yaw), [...sides, ...cabin, box([0, 5, 0], [1.35, 0.06, 1.35], oldWood)]);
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

/** A wreck has its turret knocked askew and its gun drooping. */
export function tank(name: string, position: Point, yaw: number, wrecked = false): Entity[] {
  const armour = paint(wrecked ? [0.035, 0.028, 0.024] : [0.1, 0.115, 0.055]);
  const running = bothSides((side) => {
    const across = (x: number, y: number, radius: number, half: number, material: Material): Entity =>
      rod([x, y, side * 1.35 - half], [x, y, side * 1.35 + half], radius, material);
    return [
      ...times(6, (wheel) => [
        across(wheel * 0.82 - 2.05, 0.44, 0.37, 0.22, rubber),
        across(wheel * 0.82 - 2.05, 0.44, 0.29, 0.25, armour),
        across(wheel * 0.82 - 2.05, 0.44, 0.09, 0.29, steel),
      ]),
      ...bothSides((end) => [
        across(end * 2.85, 0.76, 0.34, 0.28, rubber),
        across(end * 2.85, 0.76, 0.24, 0.3, steel),
        box([end * 2.6, 0.26, side * 1.35], [0.48, 0.035, 0.28], rubber, turned(0, 0, end * 29)),
      ]),
      box([0, 0.035, side * 1.35], [2.2, 0.035, 0.28], rubber),
      box([0, 1.2, side * 1.38], [3.15, 0.05, 0.32], armour),
      ...times(5, (plate) => box([plate * 1.14 - 2.28, 0.98, side * 1.68], [0.555, 0.2, 0.025], armour)),
      box([-1.9, 1.39, side * 1.38], [0.6, 0.14, 0.22], armour),
      rod([-3.2, 1.35, side * 0.15], [-3.2, 1.35, side * 1], 0.26, armour),
    ];
  });
  const hull = [
    box([-0.3, 0.92, 0], [2.6, 0.5, 1.08], armour),
    box([2.5, 1.02, 0], [0.8, 0.16, 1.07], armour, turned(0, 0, -21)),
    box([2.6, 0.68, 0], [0.6, 0.14, 1.06], armour, turned(0, 0, 24)),
  ];
  const barrel = (from: number, to: number, radius: number, material: Material): Entity =>
    rod([from, 0.5, 0], [to, 0.5, 0], radius, material);
  const turret = group(`${name} turret`, [0, 1.45, 0], wrecked ? turned(38, 4, -9) : turned(0), [
    ellipsoid([0, 0.22, 0], [1.45, 0.68, 1.2], armour),
    box([-1.3, 0.42, 0], [0.5, 0.24, 0.8], armour),
    box([1.25, 0.48, 0], [0.28, 0.22, 0.3], armour),
    rod([-0.25, 0.7, 0.45], [-0.25, 1.02, 0.45], 0.34, armour),
    rod([-1.2, 0.6, -0.6], [-1.35, 2.7, -0.6], 0.01, steel),
    barrel(1.3, 2.5, 0.125, armour),
    barrel(2.5, 5.4, 0.085, armour),
    barrel(3.4, 4.1, 0.125, armour),
    barrel(5.2, tankMuzzle[0] - 0.05, 0.115, steel),
  ]);
  return group(name, position, turned(yaw), [...running, ...hull, ...turret]);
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
    rod([0.2, 0.95, 0], [0.55, 0.95, 0], 0.04, steel),
    rod([0.55, 0.95, 0], [machineGunMuzzle[0] - 0.03, 0.95, 0], 0.02, steel),
    box([0, 0.88, 0.16], [0.08, 0.09, 0.11], paint([0.1, 0.115, 0.055])),
  ]);
}
