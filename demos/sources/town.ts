import { type Entity, math, type Scene } from 'reprise';
import { damWall } from './models/town.ts';
import { birch, scatter, spruce } from './nature.ts';
import { bothSides, box, model, type Point, turned, unseen } from './parts.ts';
import { hills, type Patch, terrain } from './terrain.ts';
import { paving, street, streets } from './town-streets.ts';
import { floorHeight, valley, valleyFloor } from './valley.ts';

const { smoothstep, lerp, vec3 } = math;

/** The other demos' landscape, made this much wider and taller. */
const [wider, taller] = [2.5, 2];
const edge = (wider * valleyFloor.size[0]) / 2;

/** The dam stands across the valley at this Z, with masonry for `gap` metres each side of its middle. */
const [damAt, gap] = [-84, 18];
const level = street + damWall.height - 0.8;
const breach = 1;

function height(x: number, z: number): number {
  const ragged = 7 * hills(x / 30, z / 30, 3);
  const outside = Math.max(Math.abs(x) - paving.halfWidth, paving.from - z, z - paving.to);
  const shore = lerp(63, paving.halfWidth + 6, smoothstep(damAt, paving.from + 4, z));
  const banks = Math.max(
    smoothstep(shore, shore + 24, Math.abs(x) + Math.max(ragged, 0)),
    smoothstep(-121, -137, z - Math.abs(ragged)),
  );
  const tall = lerp(19, 7, smoothstep(-70, 40, z)) * (1 + 0.25 * hills(x / 40 + 9, z / 40, 2));
  // Under the paving it dips, so that no grass grows through.
  const own = street - 0.1 - 0.8 * smoothstep(0, -2, outside) + tall * banks * smoothstep(0, 6, outside);
  return lerp(
    taller * floorHeight(x / wider, z / wider),
    own,
    smoothstep(edge, edge - 30, Math.max(Math.abs(x), Math.abs(z))),
  );
}

export const townFloor: Patch = {
  src: 'town-floor.png',
  size: [2 * edge, 2 * edge],
  cell: 2,
  lowest: -4,
  range: 64,
  height,
};

const [, scenery] = valley();

const wings = bothSides((side) => [
  model('town-dam', { surface: 'masonry' }, { position: [side * gap, street, damAt], scale: [side, 1, 1] }),
  ...[
    box(
      [side * (gap + damWall.length / 2), street + damWall.height / 2 - 0.5, damAt],
      [damWall.length / 2, damWall.height / 2 + 0.5, 1.5],
      {},
    ),
    box(
      [side * (gap + damWall.length / 2), street + 2.6, damAt + 1.9],
      [damWall.length / 2, 5.2, 1.4],
      {},
      turned(0, -16.4),
    ),
  ].map(unseen),
]);

const masonry: Entity = {
  name: 'wall',
  ...box([0, street + damWall.height / 2 - 0.2, damAt], [gap, damWall.height / 2 + 0.2, 1.5], {
    surface: 'masonry',
    color: [0.23, 0.21, 0.18],
  }),
  breakable: { material: 'brick', pieceSize: 2.2 },
};

/** They lie in the water against the wall, which drives their blast through it. */
const charges = [-8, 0, 8].map((x, index) => ({
  time: breach - 0.1 + 0.07 * index,
  spawn: {
    transform: { position: [x, street + 5, damAt - 3] as Point },
    explosion: { chargeMass: 45, smokeLifetime: 2 },
  },
}));

const isWooded = (x: number, z: number): boolean =>
  height(x, z) > (z < damAt + 6 ? level + 0.8 : street + 1) && (Math.abs(z - damAt) > 4 || Math.abs(x) > 84);

const view = (name: string, position: Point, target: Point, fov = 50): Entity => ({
  name,
  transform: { position },
  camera: { target, fov },
});

export const town: Scene = {
  seed: 'town',
  duration: 40,
  entities: [
    terrain('ground', townFloor),
    {
      ...scenery,
      transform: { position: vec3.scale(scenery.transform?.position as Point, taller), scale: [wider, taller, wider] },
    },
    {
      name: 'flood',
      transform: { position: [0, street, 0] },
      water: {
        preset: 'calmLake',
        shape: 'rectangle',
        halfExtents: [128, 128],
        depth: 2,
        absorption: [0.9, 1.35, 2.7],
        scattering: [1.2, 1.6, 1.9],
        shorelineFoamDepth: 0,
        shorelineFadeDepth: 0.04,
      },
      // The initial level is in 64 rows of 4 m, and the dam stands where the 11th ends.
      flow: {
        cellSize: 0.25,
        bedCeiling: 12,
        manningRoughness: 0.02,
        foamStrength: 0.4,
        initial: { level: Array.from({ length: 64 }, (_, row) => [4 * row - 128 < damAt ? level : -9]) },
      },
    },
    { sun: { direction: [-0.86, 0.44, 0.12], color: [1, 0.84, 0.64], intensity: 6 } },
    { air: { wind: [2, 0, -2] } },
    view('main', [-27, 17, 3], [6, 17.5, -46], 67),
    view('high street', [-1, 9, 11], [-2, 9, -60], 52),
    view('square', [-27, 8.5, -8], [8, 11, -34], 64),
    view('dam', [-38, 30, -108], [0, 3, -50], 54),
    view('above', [-120, 135, 140], [0, 0, -8], 45),
    ...wings,
    masonry,
    ...streets,
    ...scatter('town woods', 150, { height, suits: isWooded, reach: 150 }, (position, draw) =>
      draw() < 0.7 ? spruce(position, draw, lerp(11, 20, draw())) : birch(position, draw, lerp(9, 14, draw())),
    ),
  ],
  timeline: charges,
};
