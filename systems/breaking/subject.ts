import { type Breakable, breakable } from '../../components/breakable.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { type Substance, substances } from '../../components/shape/substances.ts';
import { type Pose, pointToLocal, pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Reader } from '../../engine/context.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { type Cutting, cuttingOf } from '../../queries/breakable/cutting.ts';
import { PiecesForm } from '../../queries/breakable/pieces-form.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { recipeOf } from './recipe.ts';

/** Holds the cutting of each breakable solid from its spawn on, so that none is cut in the tick in which it breaks. */
export class Wholes {
  readonly #byId = new Map<number, PiecesForm>();
  readonly #byCutting = new WeakMap<Cutting, PiecesForm>();

  /** An unbroken solid as all of its pieces. Equal solids share one, so its `source` is 0. */
  formOf(id: number, solid: Shape, settings: Breakable, scale: vec3.ReadonlyVec3): PiecesForm {
    const recipe = recipeOf(solid, settings, scale);
    const cutting = cuttingOf(solid, recipe);
    const form =
      this.#byCutting.get(cutting) ??
      new PiecesForm(solid, { ...recipe, origin: [0, 0, 0], source: 0, kept: [...cutting.pieces.keys()] });
    this.#byCutting.set(cutting, form);
    this.#byId.set(id, form);
    return form;
  }

  forget(id: number): void {
    this.#byId.delete(id);
  }
}

export const createWholes = (): Wholes => new Wholes();

export function settleBreakable(context: Context<Component>, id: number): void {
  const solid = context.view(id, shape) as Shape;
  if (solid.pieces) return;
  const settings = context.view(id, breakable) as Breakable;
  context.cached(createWholes).formOf(id, solid, settings, worldPose(context, id).scale);
}

/** A direction of a pose's own frame, turned and mirrored by it. */
export const directionFrom = ({ rotation, scale }: Pose, direction: vec3.ReadonlyVec3): vec3.Vec3 =>
  quat.rotate(rotation, vec3.multiply(direction, scale.map(Math.sign) as vec3.Vec3));

/** A breakable solid as it is now. It is valid until its entity changes. */
export class Subject {
  readonly id: number;
  readonly form: PiecesForm;
  readonly substance: Substance;
  /** Of each piece that has any. */
  readonly damage = new Map<number, number>();

  constructor(
    reader: Reader<Component>,
    readonly solid: Solid,
    readonly settings: Breakable,
  ) {
    const { id, form, pose } = solid;
    this.id = id;
    this.form =
      form instanceof PiecesForm ? form : reader.cached(createWholes).formOf(id, solid.shape, settings, pose.scale);
    this.substance = substances[settings.material];
    const { damage = [] } = settings;
    for (let at = 1; at < damage.length; at += 2) this.damage.set(damage[at - 1], damage[at]);
  }

  damageOf(piece: number): number {
    return this.damage.get(piece) ?? 0;
  }

  /** Takes a point of the cutting's frame into the world. */
  toWorld(point: vec3.ReadonlyVec3): vec3.Vec3 {
    return pointToWorld(this.solid.pose, this.form.fromCutting(point));
  }

  fromWorld(point: vec3.ReadonlyVec3): vec3.Vec3 {
    return this.form.toCutting(pointToLocal(this.solid.pose, point));
  }

  directionToWorld(direction: vec3.ReadonlyVec3): vec3.Vec3 {
    return directionFrom(this.solid.pose, direction);
  }

  /** Takes it into its body's frame, where what it is joined to never moves. For a fixed solid that is the world. */
  toFrame(point: vec3.ReadonlyVec3): vec3.Vec3 {
    return pointToWorld(this.solid.fit, this.form.fromCutting(point));
  }

  fromFrame(point: vec3.ReadonlyVec3): vec3.Vec3 {
    return this.form.toCutting(pointToLocal(this.solid.fit, point));
  }

  directionToFrame(direction: vec3.ReadonlyVec3): vec3.Vec3 {
    return directionFrom(this.solid.fit, direction);
  }
}

/** `undefined` unless the entity is breakable, collides, and has something left. */
export function subjectOf(reader: Reader<Component>, id: number): Subject | undefined {
  const settings = reader.view(id, breakable);
  const solid = settings && solidsOf(reader).get(id);
  const subject = solid?.shape.collides ? new Subject(reader, solid, settings as Breakable) : undefined;
  return subject?.form.kept.length ? subject : undefined;
}
