// Triangle meshes from a few kinds of solid. Every solid is a stack of rings.
import { math, type Quat, type Vec3 } from 'reprise';
import { type Point, times } from '../parts.ts';

const { vec3, quat, sin, cos } = math;

export interface Corner {
  readonly position: Point;
  readonly normal: Point;
  readonly color: Point;
}

/** Three corners make a triangle. */
export type Mesh = Corner[];
export type Outline = readonly (readonly [number, number])[];

/** The cosine of the angle between two faces beyond which their edge stays sharp. */
const crease = 0.78;
/** Paint wears off a chamfer, and light catches it. */
const chamferGain = 1.45;

export const outward = (turns: number): Vec3 => [cos(2 * Math.PI * turns), 0, sin(2 * Math.PI * turns)];

/** Joins closed rings of equal length, and caps both ends. `paint` gives the colour of each band and side. */
export function loft(rings: readonly Point[][], paint: Point | ((band: number, side: number) => Point)): Mesh {
  const sides = rings[0].length;
  const hub = (ring: Point[]): Point[] => Array(sides).fill(vec3.scale(ring.reduce(vec3.add), 1 / sides));
  const all = [hub(rings[0]), ...rings, hub(rings[rings.length - 1])];
  const at = (ring: number, side: number): Point => all[ring][(side + sides) % sides];
  const areas = all
    .slice(1)
    .map((_, band) =>
      rings[0].map((__, side) =>
        vec3.cross(
          vec3.subtract(at(band + 1, side + 1), at(band, side)),
          vec3.subtract(at(band + 1, side), at(band, side + 1)),
        ),
      ),
    );
  // The sign of the volume tells which way the rings run.
  const sign = Math.sign(
    areas
      .flatMap((ring, band) => ring.map((area, side) => vec3.dot(area, at(band, side))))
      .reduce((sum, part) => sum + part),
  );
  const faces = areas.map((ring) =>
    ring.map((area): Vec3 => (vec3.length(area) > 1e-12 ? vec3.scale(vec3.normalize(area), sign) : [0, 0, 0])),
  );
  return faces.flatMap((ring, band) =>
    ring.flatMap((own, side) => {
      const color = typeof paint === 'function' ? paint(band - 1, side) : paint;
      const corner = (up: number, on: number): Corner => {
        const around = [-1, 0].flatMap((row) =>
          [-1, 0].map((column) => faces[band + up + row]?.[(side + on + column + sides) % sides]),
        );
        const normal = around.filter((face) => face && vec3.dot(face, own) > crease).reduce(vec3.add, [0, 0, 0]);
        return { position: at(band + up, side + on), normal: vec3.normalize(normal), color };
      };
      if (vec3.length(own) === 0) return [];
      const halves = [
        [corner(0, 0), corner(0, 1), corner(1, 1)],
        [corner(0, 0), corner(1, 1), corner(1, 0)],
      ].filter((half) =>
        half.every(({ position }, index) => vec3.distance(position, half[(index + 1) % 3].position) > 1e-7),
      );
      return halves.flatMap((half) => (sign > 0 ? half : half.reverse()));
    }),
  );
}

export function placed(mesh: Mesh, position: Point, rotation: Quat = [0, 0, 0, 1]): Mesh {
  return mesh.map((corner) => ({
    position: vec3.add(position, quat.rotate(rotation, corner.position)),
    normal: quat.rotate(rotation, corner.normal),
    color: corner.color,
  }));
}

export function repainted(mesh: Mesh, paint: (corner: Corner) => Point): Mesh {
  return mesh.map((corner) => ({ ...corner, color: paint(corner) }));
}

/** Pairs of radius and height, turned about Y. */
export function lathe(profile: Outline, paint: Parameters<typeof loft>[1], sides = 12): Mesh {
  return loft(
    profile.map(([radius, y]) =>
      Array.from({ length: sides }, (_, side) => vec3.addScaled([0, y, 0], outward((side + 0.5) / sides), radius)),
    ),
    paint,
  );
}

/** The same, about the line from a point along a direction. */
export function lathed(from: Point, along: Point, ...shape: Parameters<typeof lathe>): Mesh {
  return placed(lathe(...shape), from, quat.between([0, 1, 0], vec3.normalize(along)));
}

/** With four sides it is a squared timber. */
export function tube(from: Point, to: Point, radius: number, color: Point, sides = 4): Mesh {
  return lathed(
    from,
    vec3.subtract(to, from),
    [
      [radius, 0],
      [radius, vec3.distance(from, to)],
    ],
    color,
    sides,
  );
}

/** An outline in X and Y, drawn out to ±`halfDepth` along Z, with every edge chamfered by `bevel`. */
export function prism(outline: Outline, halfDepth: number, color: Point, bevel = 0): Mesh {
  const points = outline.map(([x, y]): Vec3 => [x, y, 0]);
  const lifted = (ring: Point[], z: number): Point[] => ring.map(([x, y]) => [x, y, z]);
  if (bevel === 0) return loft([lifted(points, -halfDepth), lifted(points, halfDepth)], color);
  const step = (from: Point, to: Point): Vec3 => vec3.scale(vec3.normalize(vec3.subtract(to, from)), bevel);
  const cut = points.flatMap((point, index) =>
    [-1, 1].map((next) => vec3.add(point, step(point, points[(index + next + points.length) % points.length]))),
  );
  const middle = vec3.scale(points.reduce(vec3.add), 1 / points.length);
  const inset = cut.map(
    (point): Point => [0, 1, 2].map((axis) => point[axis] + bevel * Math.sign(middle[axis] - point[axis])) as Vec3,
  );
  const rings = [
    lifted(inset, -halfDepth),
    lifted(cut, bevel - halfDepth),
    lifted(cut, halfDepth - bevel),
    lifted(inset, halfDepth),
  ];
  return loft(rings, (band, side) =>
    vec3.scale(color, band === 0 || band === 2 || (band === 1 && side % 2 === 0) ? chamferGain : 1),
  );
}

export function block(position: Point, [x, y, z]: Point, color: Point, bevel = 0, rotation?: Quat): Mesh {
  return placed(
    prism(
      [
        [-x, -y],
        [x, -y],
        [x, y],
        [-x, y],
      ],
      z,
      color,
      bevel,
    ),
    position,
    rotation,
  );
}

/** A mesh and its reflection through the plane on which one coordinate is 0. */
export function mirrored(mesh: Mesh, axis: 0 | 2 = 2): Mesh {
  const flip: Point = axis ? [1, 1, -1] : [-1, 1, 1];
  const image = mesh.map(({ position, normal, color }) => ({
    position: vec3.multiply(position, flip),
    normal: vec3.multiply(normal, flip),
    color,
  }));
  return [...mesh, ...image.reverse()];
}

/** Copies turned evenly about Y. */
export function around(count: number, mesh: Mesh): Mesh {
  return times(count, (copy) => placed(mesh, [0, 0, 0], quat.fromAxisAngle([0, 1, 0], (2 * Math.PI * copy) / count)));
}

/** Mud, or slime, that is thickest at `low` and gone at `high`. */
export function soiled(mesh: Mesh, dirt: Point, low: number, high: number): Mesh {
  return repainted(mesh, ({ position, color }) =>
    vec3.lerp(color, dirt, 0.7 * math.smoothstep(high, low, position[1])),
  );
}
