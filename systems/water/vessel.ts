import { type Body, body } from '../../components/body.ts';
import type { Shape } from '../../components/shape/shape.ts';
import { type Pose, pointToWorld } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { convexHull } from '../../engine/geometry/hull.ts';
import { withVolume } from '../../engine/geometry/points.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { formKey, outlinePoints } from '../../queries/solids/kinds/index.ts';
import { hasWeight, type Solid } from '../../queries/solids/solid.ts';
import { dryVolumesOf } from '../../queries/water/dry.ts';
import { physics } from '../bodies/bodies.ts';
import { axes, combined, type MassProperties } from '../bodies/mass.ts';
import type { Physics } from '../bodies/physics.ts';
import { type Displacer, Polyhedron, UnitBall } from './displacers.ts';

/** One convex part of a body that displaces water, in the body's frame. */
export interface Float {
  /** Names it from tick to tick. Stored files hold it. */
  readonly key: string;
  readonly form: Displacer;
  /** In m³. */
  readonly volume: number;
  /** Its centre of volume, from the body's centre of mass. */
  readonly arm: Float64Array;
  /** The rows of the matrix that takes the form's frame to the body's. */
  readonly matrix: Float64Array;
  /** Half its length along each of the body's axes. */
  readonly half: Float64Array;
}

/** A body as buoyancy sees it, in its own frame: its floats and its mass. */
export interface Vessel {
  readonly floats: readonly Float[];
  readonly volume: number;
  readonly mass: number;
  readonly center: Float64Array;
  /** The rows of its inertia tensor. */
  readonly inertia: Float64Array;
  /** Metres from its origin within which all of it lies. */
  readonly reach: number;
  /** Whether any of its shapes has `formsBed`, so that it acts on flowing water. */
  readonly formsBed: boolean;
}

/** The most forms that are kept for sharing. */
const mostForms = 1024;

/** The most corners of a float's polyhedron, which is enough for a capsule of 12 sides. */
const mostCorners = 74;

function floatOf(form: Displacer, pose: Pose, volume: number, matter: MassProperties): Omit<Float, 'key'> {
  const rows = axes.map((axis) => vec3.multiply(quat.rotate(quat.conjugate(pose.rotation), axis), pose.scale));
  return {
    form,
    volume,
    arm: Float64Array.from(vec3.subtract(pointToWorld(pose, form.center), matter.center)),
    matrix: Float64Array.from(rows.flat()),
    half: Float64Array.from(rows, (row) => form.halfSpan(row)),
  };
}

/** A primitive as a shape of size 1 and the scale that restores it, so that many solids share one form. */
function unitOf({ shape, kind }: Solid): [Shape, vec3.Vec3] {
  const primitive = kind.primitive?.(shape, [1, 1, 1]);
  if (!primitive) return [shape, [1, 1, 1]];
  if (primitive.type === 'cuboid') return [{ ...shape, kind: 'box', halfExtents: [1, 1, 1] }, primitive.halfExtents];
  const { radius } = primitive;
  if (primitive.type === 'ball') return [{ ...shape, kind: 'sphere', radius: 1 }, [radius, radius, radius]];
  const { halfHeight } = primitive;
  if (primitive.type === 'cylinder')
    return [{ ...shape, kind: 'cylinder', radius: 1, halfHeight: 1 }, [radius, halfHeight, radius]];
  return [{ ...shape, kind: 'capsule', radius: 1, halfHeight: halfHeight / radius }, [radius, radius, radius]];
}

/** Builds vessels, and shares the forms of their floats. */
export class VesselBuilder {
  readonly #forms = new Map<string, Displacer>();

  constructor(private readonly context: Context<Component>) {}

  /** The vessel of a body with some solids. A body that has a dry hull has that as its one float. */
  build(id: number, parts: readonly Solid[]): Vessel {
    const { context } = this;
    const solver = context.resource(physics) as Physics;
    const settings = context.view(id, body) as Body;
    const matter = combined(solver.lumpsOf(id, settings), [0, 0, 0, 1]);
    const hull = settings.dryInside ? dryVolumesOf(context).find((volume) => volume.id === id)?.hull : undefined;
    let floats: Omit<Float, 'key'>[];
    if (hull) {
      const form = new Polyhedron(hull.faces);
      floats = [floatOf(form, { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] }, form.volume, matter)];
    } else {
      // Volumes are the solver's, so that the share under water is the ratio of densities whatever the facets.
      floats = parts.filter(hasWeight).map((part) => {
        const { fit } = part;
        const [unit, size] = unitOf(part);
        const pose = { ...fit, scale: vec3.multiply(fit.scale, size) };
        return floatOf(this.#formOf(unit), pose, solver.lumps.unitLump(part).mass, matter);
      });
    }
    const length = (vector: Float64Array): number => vec3.length([vector[0], vector[1], vector[2]]);
    const farthest = floats.reduce((most, { arm, half }) => Math.max(most, length(arm) + 2 * length(half)), 0);
    return {
      floats: floats.map(({ form, volume, arm, matrix, half }, index) => ({
        key: `${id}.${index}`,
        form,
        volume,
        arm,
        matrix,
        half,
      })),
      volume: floats.reduce((sum, { volume }) => sum + volume, 0),
      mass: matter.mass,
      center: Float64Array.from(matter.center),
      inertia: Float64Array.from(matter.inertia.flat()),
      reach: vec3.length(matter.center) + farthest,
      formsBed: parts.some(({ shape }) => shape.formsBed),
    };
  }

  #formOf(unit: Shape): Displacer {
    if (unit.kind === 'sphere') return new UnitBall();
    const key = formKey(unit);
    const sides = unit.kind === 'capsule' ? 12 : 16;
    const form =
      this.#forms.get(key) ?? new Polyhedron(convexHull(withVolume(outlinePoints(unit, sides)), mostCorners));
    if (this.#forms.size >= mostForms) this.#forms.clear();
    this.#forms.set(key, form);
    return form;
  }
}
