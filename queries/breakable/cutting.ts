import type { Model } from '../../components/shape/model.ts';
import type { Pieces } from '../../components/shape/pieces.ts';
import type { Shape } from '../../components/shape/shape.ts';
import { substances } from '../../components/shape/substances.ts';
import { boundsAround, cornersOf, halfExtentsOf, sweptBounds } from '../../engine/geometry/bounds.ts';
import { sidesOf } from '../../engine/geometry/polygon.ts';
import { type Bulk, bulkWithin, clipPolyhedron, type Facet } from '../../engine/geometry/polyhedron.ts';
import { cos, sin, tan, vec3 } from '../../engine/math/index.ts';
import { randomFrom } from '../../engine/random.ts';
import { meshFormOf } from '../models/mesh-form.ts';
import { type Bond, bondsAmong, type Loose } from './bonds.ts';
import { Carver } from './carve.ts';
import { type Cell, type Side, sideOf } from './cell.ts';
import { cutIntoCourses } from './courses.ts';
import { cutIntoCells } from './voronoi.ts';

/** A convex set of whole pieces, or for a mesh a nearly convex one. */
export interface Block {
  readonly pieces: readonly number[];
  /** Points whose hull it is. */
  readonly corners: readonly vec3.Vec3[];
  readonly bounds: readonly number[];
}

/** A piece is also the block of itself. */
export interface Piece extends Bulk, Block {
  /** Of its cell. */
  readonly sides: readonly Side[];
  /** Its share of the solid's own surface. */
  readonly skin: readonly Facet<Side>[];
  readonly bonds: readonly Bond[];
  readonly block: number;
  readonly chunk: number;
}

/** A solid, cut. Lengths are in metres, in the solid's own frame. It follows from the solid's shape and its recipe alone. */
export interface Cutting {
  readonly key: string;
  readonly pieces: readonly Piece[];
  readonly blocks: readonly Block[];
  readonly bounds: readonly number[];
  /** For a mesh, whose pieces do not fill their cells. */
  readonly carver: Carver | undefined;
}

export type Recipe = Pick<Pieces, 'material' | 'size' | 'seed' | 'scale'>;

/** A cylinder is cut as a prism with this many sides, and with the same volume. */
export const prismSides = 24;

/** A brick's height and depth, as shares of its length. The first is that of the `masonry` surface. */
const [brickHeight, brickDepth] = [4 / 9, 0.75];

/** Metres round a mesh at which its cells begin. It is no round number, so that no cut lies in a face of the mesh. */
const meshMargin = 1.2345e-4;

/** The corners of each side of a box, anticlockwise, as numbered by `cornersOf`. */
const boxSides = [
  [0, 4, 6, 2],
  [0, 1, 5, 4],
  [0, 2, 3, 1],
  [1, 3, 7, 5],
  [2, 6, 7, 3],
  [4, 5, 7, 6],
];

function boxCell(box: readonly number[]): Cell {
  const corners = cornersOf(box);
  return sidesOf(box).map(({ normal, offset }, side) => ({
    plane: sideOf(normal, offset, 0),
    corners: boxSides[side].map((corner) => corners[corner]),
  }));
}

function prismCell([x, y, z]: vec3.ReadonlyVec3): Cell {
  const apothem = Math.sqrt(Math.PI / (prismSides * tan(Math.PI / prismSides)));
  let cell = boxCell([-2 * x, -y, -2 * z, 2 * x, y, 2 * z]);
  for (let side = 0; side < prismSides; side++) {
    const angle = (2 * Math.PI * (side + 0.5)) / prismSides;
    const way: vec3.Vec3 = [cos(angle) / x, 0, sin(angle) / z];
    cell = clipPolyhedron(cell, sideOf(vec3.normalize(way), apothem / vec3.length(way), 0));
  }
  return cell;
}

/** The metres of a piece along each axis of a solid with these sides. */
export function pieceSides({ material, size }: Pick<Recipe, 'material' | 'size'>, sides: vec3.ReadonlyVec3): vec3.Vec3 {
  const { pattern, grain } = substances[material];
  if (pattern === 'courses')
    return vec3.scale(sides[0] >= sides[2] ? [1, brickHeight, brickDepth] : [brickDepth, brickHeight, 1], size);
  const longest = sides.indexOf(Math.max(...sides));
  const width = size / Math.sqrt(grain);
  return sides.map((_, axis) => (axis === longest ? width * grain : width)) as vec3.Vec3;
}

function cornersIn(facets: readonly Facet<Side>[]): vec3.Vec3[] {
  const found: vec3.Vec3[] = [];
  const seen = new Set<number>();
  for (const { corners } of facets) {
    for (const corner of corners) {
      // Equal corners have equal sums, and it is all but impossible that others do.
      const sum = corner[0] + Math.PI * corner[1] + Math.E * corner[2];
      if (!seen.has(sum)) found.push(corner);
      seen.add(sum);
    }
  }
  return found.slice();
}

function wholeOf(shape: Shape, scale: vec3.ReadonlyVec3, carver: Carver | undefined): Cell {
  if (carver) {
    const box = [...vec3.multiply(carver.form.min, scale), ...vec3.multiply(carver.form.max, scale)];
    return boxCell(sweptBounds(box, [0, 0, 0], meshMargin));
  }
  if (shape.kind === 'cylinder') return prismCell(vec3.multiply([shape.radius, shape.halfHeight, shape.radius], scale));
  const half = vec3.multiply(shape.halfExtents, scale);
  return boxCell([...vec3.scale(half, -1), ...half]);
}

function cut(key: string, shape: Shape, recipe: Recipe): Cutting {
  const carver = shape.kind === 'mesh' ? new Carver(meshFormOf(shape.src as Model), recipe.scale) : undefined;
  const whole = wholeOf(shape, recipe.scale, carver);
  const bounds = boundsAround(cornersIn(whole));
  const [corner, sides] = [bounds.slice(0, 3) as vec3.Vec3, vec3.scale(halfExtentsOf(bounds), 2)];
  const stock = { whole, corner, sides, size: pieceSides(recipe, sides), random: randomFrom(recipe.seed) };
  const pattern = substances[recipe.material].pattern === 'courses' ? cutIntoCourses : cutIntoCells;
  const loose: (Loose & Bulk & Pick<Piece, 'corners' | 'block'>)[] = [];
  const blocks: Block[] = [];
  for (const { cell, pieces: cells, chunk } of pattern(stock)) {
    const pieces: number[] = [];
    for (const own of cells) {
      const facets = carver && own.length ? carver.carve(own) : own;
      const bulk = facets.length > 3 ? bulkWithin(facets) : undefined;
      if (!bulk || !(bulk.volume > 0)) continue;
      const corners = cornersIn(facets);
      const sides = own.map(({ plane }) => plane);
      pieces.push(loose.length);
      loose.push({ ...bulk, facets, sides, corners, bounds: boundsAround(corners), chunk, block: blocks.length });
    }
    if (pieces.length === 0) continue;
    let { corners } = loose[pieces[0]];
    if (pieces.length > 1) corners = carver ? pieces.flatMap((piece) => loose[piece].corners) : cornersIn(cell);
    blocks.push({ pieces, corners, bounds: boundsAround(corners) });
  }
  const bonds = bondsAmong(loose);
  const pieces = loose.map(({ volume, center, spread, facets, sides, corners, bounds, block, chunk }, index): Piece => {
    const skin = facets.filter(({ plane }) => plane.joint === 0).slice();
    const own = { pieces: [index], corners, bounds, sides, skin, bonds: bonds[index].slice() };
    return { volume, center, spread, block, chunk, ...own };
  });
  return { key, pieces, blocks, bounds, carver };
}

function keyOf({ kind, halfExtents, radius, halfHeight, src }: Shape, { material, size, seed, scale }: Recipe): string {
  const round = kind === 'cylinder' ? [radius, halfHeight] : halfExtents;
  return `${kind} ${kind === 'mesh' ? src?.hash : round} ${material} ${size} ${seed} ${scale}`;
}

/**
 * The cuttings that something still holds. It is the one table that worlds, snapshots and renderers share, since each
 * would otherwise cut a solid again in the moment that it breaks. It keeps nothing alive, and changes no result.
 */
const held = new Map<string, WeakRef<Cutting>>();
const sweeper = new FinalizationRegistry<string>((key) => held.get(key)?.deref() || held.delete(key));

export function cuttingOf(shape: Shape, recipe: Recipe): Cutting {
  const key = keyOf(shape, recipe);
  const known = held.get(key)?.deref();
  if (known) return known;
  const cutting = cut(key, shape, recipe);
  held.set(key, new WeakRef(cutting));
  sweeper.register(cutting, key);
  return cutting;
}
