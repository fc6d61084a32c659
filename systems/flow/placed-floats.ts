import { body } from '../../components/body.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Reader } from '../../engine/context.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { DryHulls } from '../../queries/water/dry.ts';
import { SurfaceQuery } from '../../queries/water/surface.ts';
import { PlaneCut } from '../water/displacers.ts';
import { spreadOver } from '../water/immersion.ts';
import { BodyMotion, bodyOffsets, multiply, multiplyBack } from '../water/motion.ts';
import { type Float, type Vessel, Vessels } from '../water/vessels.ts';

/** One float of a body, where it is now. */
export class PlacedFloat {
  readonly place = new SurfaceQuery();
  /** World y of its middle, and metres from there to its top. */
  readonly y: number;
  readonly halfHeight: number;
  readonly velocityX: number;
  readonly velocityZ: number;
  /** Its drag on the water, per unit of slip squared and of the mass that it displaces, in 1/m. */
  readonly grip: number;
  readonly #cut = new PlaneCut();

  constructor(
    readonly id: number,
    /** Names it from tick to tick. */
    readonly key: string,
    private readonly float: Float,
    /** The kg of water that its whole body must displace to float; Infinity if that is kinematic. */
    readonly mass: number,
    motion: BodyMotion,
  ) {
    const { turn, center, speeds, drag } = motion;
    const { arm, half, matrix, form } = float;
    const vector = new Float64Array(3);
    spreadOver(float, motion, this.place, vector);
    this.y = center[1] + vector[1];
    for (let axis = 0; axis < 3; axis++) {
      const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
      vector[axis] = speeds[axis] + speeds[3 + next] * arm[last] - speeds[3 + last] * arm[next];
    }
    multiply(turn, vector, 0, vector, 0);
    [this.velocityX, , this.velocityZ] = vector;
    multiplyBack(matrix, turn, 3, this.#cut.rise, 0);
    this.halfHeight = half.reduce((sum, length, axis) => sum + length * Math.abs(turn[3 + axis]), 0);
    this.grip = (form.bluntness * (drag[0] + drag[1] + drag[2])) / (4 * (half[0] + half[1] + half[2]));
  }

  /** m³ below a world y. */
  volumeUnder(level: number): number {
    this.#cut.height = this.y - level;
    this.float.form.cut(this.#cut);
    return this.#cut.share * this.float.volume;
  }
}

const createKnown = (reader: Reader<Component>) => ({
  dryHulls: new DryHulls(),
  vessels: new Vessels(reader as Context<Component>),
});

/** The floats of every body that has a shape with `formsBed`, and reaches below a world y. */
export function placeFloats(context: Context<Component>, top: number): PlacedFloat[] {
  const { members, numbers, stride } = context.peek(body);
  const { ids, rows } = members();
  const { dryHulls, vessels } = context.cached(createKnown);
  vessels.prune(ids.length);
  if (ids.length === 0) return [];
  const solids = solidsOf(context);
  const dry = new Map(dryHulls.volumes(context).map(({ id, hull }) => [id, hull]));
  const motion = new BodyMotion(0);
  const pose = new Float64Array(7);
  return Array.from(ids).flatMap((id, index) => {
    const parts = solids.byBody.get(id);
    if (!parts?.some(({ shape }) => shape.formsBed)) return [];
    const at = rows[index] * stride;
    const vessel = vessels.of(id, solids, dry.get(id), numbers, at) as Vessel;
    const { position, rotation } = parts[0].id === id ? parts[0].pose : worldPose(context, id);
    if (position[1] - vessel.reach > top) return [];
    pose.set(position);
    pose.set(rotation, 3);
    motion.predict(vessel, numbers, at, pose, 0);
    const mass = numbers[at + bodyOffsets.type] === 0 ? vessel.mass / motion.buoyancy : Infinity;
    return vessel.floats.map((float, part) => new PlacedFloat(id, `${id}.${part}`, float, mass, motion));
  });
}
