import type { HalfSpace } from '../../engine/geometry/polygon.ts';
import type { Facet } from '../../engine/geometry/polyhedron.ts';
import type { vec3 } from '../../engine/math/index.ts';

/** A side of a cell. The cells on the two sides of one cut have opposite `joint`s, and the solid's own surface has 0. */
export interface Side extends HalfSpace {
  readonly joint: number;
}

/** A convex part of a solid, or of the box round a mesh. */
export type Cell = readonly Facet<Side>[];

/** A cell, and the smaller ones that fill it. The blocks of one chunk hold together better than they do to the rest. */
export interface BlockPlan {
  readonly cell: Cell;
  readonly pieces: readonly Cell[];
  readonly chunk: number;
}

/** What a pattern is given. Lengths are in metres. */
export interface Stock {
  readonly whole: Cell;
  /** The least corner of the box round it, and the sides of that. */
  readonly corner: vec3.Vec3;
  readonly sides: vec3.Vec3;
  /** Of a piece, along each axis. */
  readonly size: vec3.Vec3;
  readonly random: () => number;
}

export const sideOf = (normal: vec3.Vec3, offset: number, joint: number): Side => ({ normal, offset, joint });

export const otherSide = ({ normal: [x, y, z], offset, joint }: Side): Side => sideOf([-x, -y, -z], -offset, -joint);
