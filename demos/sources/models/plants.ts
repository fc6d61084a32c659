// Each is one metre tall. Leaves take the normal of the crown, and are darker deep inside it.
import { math, type Vec3 } from 'reprise';
import seedrandom from 'seedrandom';
import { type Point, times } from '../parts.ts';
import { type Corner, lathe, lathed, type Mesh, outward } from './mesh.ts';

const { vec3, lerp } = math;

const anyDirection = (random: () => number): Vec3 => vec3.normalize([random() - 0.5, random() - 0.5, random() - 0.5]);

/** Boughs that droop and turn up at the tip, with sprays of needles beside and below each. */
export function spruce(): Mesh {
  const random = seedrandom.alea('spruce');
  const trunk = lathe(
    [
      [0.022, -0.05],
      [0.013, 0.08],
      [0.001, 1],
    ],
    [0.06, 0.04, 0.028],
    7,
  );
  const heart = lathe(
    [
      [0.01, 0.15],
      [0.035, 0.19],
      [0.002, 0.9],
    ],
    [0.016, 0.028, 0.014],
    6,
  );
  const boughs = times(150, (bough) => {
    const height = 0.15 + 0.83 * ((bough + 2 * random()) / 151);
    const reach = (0.018 + 0.25 * (1 - height)) * lerp(0.6, 1.1, random());
    const turns = bough * 0.382 + 0.1 * random();
    const [out, aside] = [outward(turns), outward(turns + 0.25)];
    const green = vec3.lerp([0.03, 0.06, 0.026], [0.07, 0.105, 0.03], random());
    const sag = lerp(0.75, -0.5, height * height) + 0.2 * random();
    const corner = (along: number, across: number, down: number, light: number): Corner => ({
      position: vec3.addScaled(
        vec3.addScaled([0, height - reach * along * (sag - 0.3 * along * along) - down, 0], out, reach * along),
        aside,
        across,
      ),
      normal: vec3.normalize(
        vec3.addScaled(vec3.addScaled(out, aside, across / reach), [0, 1, 0], down > 0.015 ? 0.3 : 0.9),
      ),
      color: vec3.scale(green, light * (0.45 + 0.7 * along)),
    });
    const stations = Math.ceil(3 + 64 * reach);
    const spine = times(stations + 1, (station) => corner(lerp(0.2, 1, station / stations), 0, 0, 1));
    return times(stations, (station) => {
      const along = lerp(0.2, 1, (station + 1) / stations);
      const length = (): number => (0.008 + 0.33 * reach * (1.08 - along)) * lerp(0.4, 1.3, random());
      const tips = [
        ...[-1, 1].map((side) => corner(along + 0.14, side * length(), 0.014 * random(), 1.35)),
        corner(along, 0.02 * (random() - 0.5), 0.014 + 0.7 * length(), 0.75),
      ];
      return tips.flatMap((tip) => [spine[station], spine[station + 1], tip]);
    });
  });
  return [...trunk, ...heart, ...boughs];
}

/** A pale trunk, and limbs that each end in a cloud of leaves. Sunk to its crown, it is a bush. */
export function birch(): Mesh {
  const random = seedrandom.alea('birch');
  const bark: Point = [0.19, 0.18, 0.17];
  const trunk = lathe(
    [
      [0.024, -0.05],
      [0.015, 0.06],
      [0.011, 0.45],
      [0.002, 0.9],
    ],
    bark,
    7,
  );
  const limbs = times(42, (limb) => {
    const up = (limb + 0.5) / 42;
    const spread = 0.46 * Math.sqrt(up * (1 - up)) * (1.25 - 0.5 * up) * lerp(0.45, 1.1, random());
    const middle = vec3.addScaled([0, lerp(0.3, 0.95, up), 0], outward(limb * 0.382), spread);
    const fork: Point = [0, middle[1] - 0.9 * spread, 0];
    const green = vec3.lerp([0.06, 0.115, 0.022], [0.115, 0.155, 0.03], random());
    const leaves = times(92, () => {
      const direction = anyDirection(random);
      const center = vec3.addScaled(middle, vec3.multiply(direction, [1, 0.8, 1]), 0.085 * Math.sqrt(random()));
      const fromHeart = vec3.multiply(vec3.subtract(center, [0, 0.55, 0]), [4, 2.4, 4]);
      const normal = vec3.normalize(vec3.add(vec3.addScaled(fromHeart, direction, 0.7), [0, 0.4, 0]));
      const color = vec3.scale(green, lerp(0.75, 1.15, random()) * (0.45 + 0.6 * vec3.length(fromHeart)));
      const first = anyDirection(random);
      const second = vec3.normalize(vec3.cross(first, vec3.add(direction, anyDirection(random))));
      return [vec3.scale(first, 1.5), vec3.subtract(second, first), vec3.scale(vec3.add(first, second), -0.9)].map(
        (offset): Corner => ({ position: vec3.addScaled(center, offset, 0.0095), normal, color }),
      );
    });
    const profile = [
      [0.004, 0],
      [0.001, vec3.distance(fork, middle)],
    ] as const;
    return [...lathed(fork, vec3.subtract(middle, fork), profile, vec3.scale(bark, 0.25), 3), ...leaves];
  });
  return [...trunk, ...limbs];
}

/** A clump of blades that bend outward, and a few brown heads. */
export function reeds(): Mesh {
  const random = seedrandom.alea('reeds');
  return times(70, (blade) => {
    const hasHead = blade % 14 === 0;
    const [turns, lean, tall] = [random(), (hasHead ? 0.05 : 0.5) * random(), lerp(hasHead ? 0.85 : 0.45, 1, random())];
    const root = vec3.scale(outward(turns + 0.2 * random()), 0.4 * Math.sqrt(random()));
    const color = vec3.lerp([0.08, 0.14, 0.025], [0.26, 0.24, 0.07], random());
    const corner = (up: number, side: number): Corner => ({
      position: vec3.addScaled(
        vec3.addScaled(vec3.add(root, [0, tall * up * (1 - 0.4 * lean * up), 0]), outward(turns), lean * up * up * up),
        outward(turns + 0.25),
        0.009 * side,
      ),
      normal: vec3.normalize(vec3.add(outward(turns), [0, 1.2, 0])),
      color: vec3.scale(color, 0.4 + 0.8 * up),
    });
    const edge = [
      corner(-0.1, 0),
      corner(0.45, -1),
      corner(0.45, 1),
      corner(0.78, -0.7),
      corner(0.78, 0.7),
      corner(1, 0),
    ];
    const head = hasHead
      ? lathed(
          corner(0.8, 0).position,
          [0, 1, 0],
          [
            [0.012, 0],
            [0.012, 0.12],
          ],
          [0.06, 0.03, 0.015],
          4,
        )
      : [];
    return [...times(4, (first) => edge.slice(first, first + 3)), ...head];
  });
}
