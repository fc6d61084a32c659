// The plan of the town: blocks of houses round a square, on level paving.
import { type Entity, math } from 'reprise';
import seedrandom from 'seedrandom';
import { church } from './models/church.ts';
import { house, styles } from './models/houses.ts';
import { carHull } from './models/town.ts';
import { birch } from './nature.ts';
import {
  bothSides,
  box,
  group,
  type Material,
  model,
  onlySeen,
  type Point,
  rod,
  times,
  turned,
  unseen,
} from './parts.ts';
import { crate } from './props.ts';

const { lerp, vec3, quat } = math;
const random = seedrandom.alea('town');
const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)];
/** Short numbers keep the scene file small. */
const trim = (value: number): number => Math.round(value * 100) / 100;

/** World y of the streets, and the paving's extent. */
export const street = 3;
export const paving = { halfWidth: 104, from: -64, to: 120 };
const kerb = street + 0.12;

/** The middles of the blocks: each side of the high street, and down from the dam. */
const columns = [19.5, 53, 86.5];
const rows = [-47, -17, 13, 43, 73, 103];
const [halfX, halfZ] = [13.5, 11.5];
const squareRow = 1;

const washes: Point[] = [
  [1.25, 1.15, 0.95],
  [1.3, 0.95, 0.48],
  [1.2, 0.66, 0.45],
  [1.3, 1.27, 1.2],
  [0.72, 0.9, 1],
  [0.85, 0.95, 0.68],
  [1.25, 0.85, 0.72],
  [1.3, 1.1, 0.7],
  [0.9, 0.4, 0.28],
];
const tiles: Point[] = [
  [0.62, 0.2, 0.1],
  [0.5, 0.17, 0.1],
  [0.7, 0.29, 0.14],
  [0.36, 0.15, 0.1],
  [0.55, 0.24, 0.15],
  [0.17, 0.18, 0.21],
];
const lacquers: Point[] = [
  [0.42, 0.03, 0.025],
  [0.03, 0.07, 0.2],
  [1.1, 1.1, 1.05],
  [0.75, 0.58, 0.3],
  [0.035, 0.09, 0.065],
  [0.36, 0.38, 0.41],
  [0.16, 0.26, 0.33],
];
const glass: Material = { color: [0.015, 0.02, 0.025], roughness: 0.08 };
const flagstones: Material = { surface: 'concrete', color: [0.3, 0.28, 0.25] };

/** Its core of glass is all that the water and the cars meet. */
function building([x, z]: readonly number[], yaw: number, width: number, isCentral: boolean): Entity[] {
  const kind = pick(isCentral ? [1, 1, 2, 2, 4, 3] : [0, 0, 1, 2, 3, 3]);
  const { storeys, roof } = styles[kind];
  const scale: Point = [trim(width / house.x / 2), trim(lerp(0.94, 1.1, random())), 1];
  const height = storeys * house.storey * scale[1];
  const rotation = turned(yaw);
  const at = (y: number): Point => [trim(x), trim(kerb + y), trim(z)];
  return [
    box(
      at(height / 2 - 0.2),
      [trim(width / 2 - house.reveal), trim(height / 2), house.z - house.reveal],
      glass,
      rotation,
    ),
    model(`house-${kind + 1}`, { surface: 'concrete', color: pick(washes) }, { position: at(0), rotation, scale }),
    model(`roof-${roof}`, { surface: 'concrete', color: pick(tiles) }, { position: at(height), rotation, scale }),
  ];
}

/** Two terraces back to back, which face along Z or, `isTurned`, along X. Away from the middle they stand askew. */
function cityBlock(x: number, z: number, isTurned: boolean): Entity[] {
  const distance = Math.sqrt(x * x + (z + 10) * (z + 10));
  const skew = (random() - 0.5) * Math.min(distance / 9, 9);
  const yaw = skew + (isTurned ? 90 : 0);
  const [length, depth] = isTurned ? [halfZ, halfX] : [halfX, halfZ];
  const place = (along: number, out: number): number[] => {
    const [east, , south] = quat.rotate(turned(yaw), [along, 0, out]);
    return [x + east, z + south];
  };
  const terraces = bothSides((side) => {
    const shares = times(isTurned ? 3 : 4, () => lerp(0.88, 1.15, random()));
    const unit = (2 * length - 2.4) / shares.reduce((sum, share) => sum + share);
    let along = 1.2 - length;
    return shares.flatMap((share) => {
      const width = share * unit;
      along += width;
      const middle = place(along - width / 2, side * (depth - house.z - lerp(1.1, 1.8, random())));
      if (distance > 75 && random() < 0.13) return [birch([middle[0], kerb, middle[1]], random, lerp(8, 12, random()))];
      return building(middle, yaw + 90 - 90 * side, width, distance < 60);
    });
  });
  const yard = isTurned ? [birch([x, kerb, z + 12 * (random() - 0.5)], random, lerp(10, 14, random()))] : [];
  return [box([x, street, z], [halfX, 0.12, halfZ], flagstones, turned(skew)), ...terraces, ...yard];
}

function square(): Entity[] {
  const z = rows[squareRow];
  const [churchAt, fountainAt]: Point[] = [
    [33, street, z],
    [-12, street, z],
  ];
  return [
    ...group('church', churchAt, turned(0), [
      model('church-walls', { surface: 'masonry' }),
      model('church-roof', { surface: 'concrete' }),
      unseen(box([0, church.nave[1], 0], church.nave, {})),
      unseen(box([church.towerAt, church.tower[1], 0], church.tower, {})),
    ]),
    model('fountain', { surface: 'concrete' }, { position: fountainAt }),
    unseen(rod(fountainAt, vec3.add(fountainAt, [0, 0.8, 0]), 3.5, {})),
    onlySeen(box([-2, street, z], [32, 0.02, 11], { surface: 'masonry', color: [0.33, 0.27, 0.2] })),
    ...times(5, (index) => birch([-30, kerb, z - 38 + 8 * index], random, lerp(8, 10, random()))),
    box([-columns[0], street, rows[0]], [halfX, 0.12, halfZ], flagstones),
    ...times(5, (index) => birch([50 + 3.5 * index, street, z + (index % 2 ? 6 : -6)], random, lerp(10, 14, random()))),
    ...times(16, (index) =>
      crate(
        [lerp(-26, 10, random()), street + 0.01, z + (index % 2 ? 6 : -7) + 2 * random()],
        lerp(0.35, 0.6, random()),
        90 * random(),
        300,
      ),
    ),
  ];
}

function car(index: number, x: number, z: number, yaw: number): Entity[] {
  const hull = unseen({
    shape: { kind: 'box', halfExtents: carHull },
    body: { mass: 1300, friction: 0.5, centerOfMass: [0.25, -0.3, 0] },
  });
  const body = model(pick(['saloon', 'estate']), { color: pick(lacquers), roughness: 0.22 });
  return group(`car ${index + 1}`, [trim(x), street + carHull[1] + 0.005, trim(z)], turned(yaw), [body], hull);
}

const parked = [
  ...times(16, (index): number[][] => [[index % 2 ? 4.2 : -4.2, -58 + 6.2 * index + random(), index % 2 ? 90 : -90]]),
  ...times(10, (index): number[][] => [[(index % 2 ? 1 : -1) * (10 + 4 * index), -62, 180 * (index % 2)]]),
  ...times(12, (index): number[][] => [
    [(index % 2 ? 1 : -1) * (11 + 5 * (index >> 1)), (index >> 1) % 2 ? -31.5 : -2.5, 0],
  ]),
];

export const streets: Entity[] = [
  box([0, street - 1, (paving.from + paving.to) / 2], [paving.halfWidth, 1, (paving.to - paving.from) / 2], {
    surface: 'masonry',
    color: [0.13, 0.125, 0.12],
  }),
  ...rows.flatMap((z, row) =>
    columns.flatMap((x, column) =>
      bothSides((side) => {
        // The square reaches up to the dam on one side of the high street, and round the church on the other.
        const isOpen = side < 0 ? column === 0 && row <= squareRow : column <= 1 && row === squareRow;
        return isOpen ? [] : cityBlock(side * x, z, column === 0 ? row !== 0 && row !== 2 : (row + column) % 3 === 0);
      }),
    ),
  ),
  ...square(),
  ...times(12, (index) => bothSides((side) => model('lamp', {}, { position: [side * 6.3, street, -56 + 15 * index] }))),
  ...parked.flatMap(([x, z, yaw], index) => car(index, x, z, yaw)),
];
