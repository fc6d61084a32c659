import { body } from '../../components/body.ts';
import { fire } from '../../components/fire.ts';
import { sides } from '../../components/flow/edge-scheme.ts';
import { type Area, areaUnder, type GridFrame } from '../../components/flow/frame.ts';
import type { Conditions } from '../../components/flow/substep.ts';
import { projectile } from '../../components/projectile.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Editor } from '../../engine/context.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { edgeArea } from '../../systems/flow/solver/solver.ts';

/** Cells around anything, for the blur of a footprint and the neighbours of a sample. */
const rim = 2;
/** A footprint reaches past the sides of a box by this share of its width. */
const overhang = 0.25;
/** Ticks of travel at the present speed, which leaves room to gain some. */
const lookAhead = 1.5;

/** Where the built-in systems will read the water before it is next stepped. Being wrong costs only time. */
export function foresee(context: Editor<Component>, frame: GridFrame, { edges }: Conditions): Area[] {
  const areas = sides.filter((side) => edges[side] === 'inflow').map((side) => edgeArea(frame, side));
  const margin = rim * Math.max(...frame.cellSize);
  const ahead = lookAhead * context.dt;
  const add = (minX: number, minZ: number, maxX: number, maxZ: number, reach: number): void => {
    areas.push(areaUnder(frame, minX - reach, minZ - reach, maxX + reach, maxZ + reach));
  };
  const { all, tree } = solidsOf(context);
  const { boxes } = tree;
  const bodies = context.peek(body);
  for (let index = 0; index < all.length; index++) {
    if (!all[index].body) continue;
    const [minX, minZ, maxX, maxZ] = [
      boxes[6 * index],
      boxes[6 * index + 2],
      boxes[6 * index + 3],
      boxes[6 * index + 5],
    ];
    const at = bodies.rowOf(all[index].body) * bodies.stride + bodies.offsets.velocity;
    const travel = ahead * Math.max(Math.abs(bodies.numbers[at]), Math.abs(bodies.numbers[at + 2]));
    add(minX, minZ, maxX, maxZ, margin + travel + overhang * Math.max(maxX - minX, maxZ - minZ));
  }
  const rounds = context.peek(projectile);
  for (const id of context.query(projectile)) {
    const [x, , z] = worldPose(context, id).position;
    const at = rounds.rowOf(id) * rounds.stride + rounds.offsets.velocity;
    const [toX, toZ] = [x + ahead * rounds.numbers[at], z + ahead * rounds.numbers[at + 2]];
    add(Math.min(x, toX), Math.min(z, toZ), Math.max(x, toX), Math.max(z, toZ), margin);
  }
  for (const id of context.query(fire)) {
    const [x, , z] = worldPose(context, id).position;
    add(x, z, x, z, margin);
  }
  return areas;
}
