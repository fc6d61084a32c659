import { type Body, body } from '../../components/body.ts';
import type { Shape } from '../../components/shape/shape.ts';
import { type Pose, pointToWorld, transform, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Reader } from '../../engine/context.ts';
import { convexHull } from '../../engine/geometry/hull.ts';
import { withVolume } from '../../engine/geometry/points.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { formKey, outlinePoints } from '../../queries/solids/kinds/index.ts';
import { hasVolume, type Solid } from '../../queries/solids/solid.ts';
import { type Solids, solidsOf } from '../../queries/solids/solids.ts';
import { type DryHull, dryVolumesOf } from '../../queries/water/dry.ts';
import { physics } from '../bodies/bodies.ts';
import { axes, combined, type MassProperties } from '../bodies/mass.ts';
import type { Physics } from '../bodies/physics.ts';
import { Ball, type Displacer, Polyhedron } from './displacers.ts';
import { bodyOffsets } from './motion.ts';

/** One convex part of a body that displaces water, in the body's frame. */
export interface Float {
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

/** One body during `Vessels.forEach`. The object is reused for the next. */
export class VesselCursor {
  id = 0;
  /** `undefined` for a body that has no solids of its own. */
  vessel: Vessel | undefined = undefined;
  /** Its row of the `body` component starts at `numbers[at]`. */
  numbers: Float64Array = new Float64Array(0);
  at = 0;
  /** Its position and rotation in the world start at `pose[poseAt]`. */
  pose: Float64Array = this.numbers;
  poseAt = 0;
}

/** A vessel, and what it was built from. */
interface Known {
  readonly vessel: Vessel | undefined;
  /** The part of the body's row that its mass follows from. */
  readonly weighing: readonly number[];
  readonly fits: readonly Pose[];
  readonly hull: DryHull | undefined;
  /** The solids' revision when `fits` were last compared. */
  layoutRevision: number;
}

const { density: weighingStart, friction: weighingEnd } = bodyOffsets;

const mostForms = 1024;

/** The most corners of a float's polyhedron, which is enough for a capsule of 12 sides. */
const mostCorners = 74;

function floatOf(form: Displacer, pose: Pose, volume: number, matter: MassProperties): Float {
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

/** Works out vessels and remembers them. It holds no state of the world. */
class Vessels {
  readonly #cursor = new VesselCursor();
  readonly #known = new Map<number, Known>();
  readonly #forms = new Map<string, Displacer>();

  constructor(private readonly context: Context<Component>) {}

  /** Visits every body, in rising order of id. */
  forEach(visit: (cursor: Readonly<VesselCursor>) => void): void {
    const { context } = this;
    const cursor = this.#cursor;
    const { members, numbers, stride } = context.peek(body);
    const { ids, rows } = members();
    this.#prune(ids.length);
    if (ids.length === 0) return;
    const solids = solidsOf(context);
    const hulls = new Map(dryVolumesOf(context).map(({ id, hull }) => [id, hull]));
    const { numbers: parents } = context.peek('identity');
    const places = context.peek(transform);
    cursor.numbers = numbers;
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index];
      cursor.id = id;
      cursor.at = rows[index] * stride;
      cursor.vessel = this.#of(id, solids, hulls.get(id), numbers, cursor.at);
      cursor.pose = places.numbers;
      cursor.poseAt = rows[index] * places.stride;
      if (cursor.vessel && (parents[rows[index]] || places.rowOf(id) < 0)) {
        const { position, rotation } = worldPose(context, id);
        cursor.pose = Float64Array.of(...position, ...rotation);
        cursor.poseAt = 0;
      }
      visit(cursor);
    }
  }

  /** The vessel of a body whose row starts at `numbers[at]`, if it has solids. A dry hull is its one float. */
  #of(id: number, solids: Solids, hull: DryHull | undefined, numbers: Float64Array, at: number): Vessel | undefined {
    const known = this.#known.get(id);
    const { layoutRevision } = solids;
    let same = known !== undefined && known.hull === hull;
    for (let cell = weighingStart; same && cell < weighingEnd; cell++)
      same = known?.weighing[cell - weighingStart] === numbers[at + cell];
    if (same && known?.layoutRevision === layoutRevision) return known.vessel;
    const parts = solids.byBody.get(id) ?? [];
    if (same && known?.fits.length === parts.length && known.fits.every((fit, index) => fit === parts[index].fit)) {
      known.layoutRevision = layoutRevision;
      return known.vessel;
    }
    const vessel = parts.length ? this.#build(id, parts, hull) : undefined;
    const weighing = Array.from(numbers.subarray(at + weighingStart, at + weighingEnd));
    this.#known.set(id, { vessel, hull, weighing, fits: parts.map(({ fit }) => fit), layoutRevision });
    return vessel;
  }

  /** Forgets the bodies that are gone, once there are more vessels than bodies. */
  #prune(bodyCount: number): void {
    if (this.#known.size <= bodyCount) return;
    for (const id of this.#known.keys()) if (!this.context.has(id, body)) this.#known.delete(id);
  }

  #build(id: number, parts: readonly Solid[], hull: DryHull | undefined): Vessel {
    const { context } = this;
    const solver = context.resource(physics) as Physics;
    const settings = context.view(id, body) as Body;
    const matter = combined(solver.lumpsOf(id, settings), [0, 0, 0, 1]);
    let floats: Float[];
    if (hull) {
      const form = new Polyhedron(hull.faces);
      floats = [floatOf(form, { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] }, form.volume, matter)];
    } else {
      // Volumes are the solver's, so that the share under water is the ratio of densities whatever the facets.
      const volumes = solver.lumpsOf(id, { ...settings, density: 1, mass: undefined });
      floats = parts.filter(hasVolume).map((part, index) => {
        const { fit } = part;
        const [unit, size] = unitOf(part);
        const pose = { ...fit, scale: vec3.multiply(fit.scale, size) };
        return floatOf(this.#formOf(unit), pose, volumes[index].mass, matter);
      });
    }
    const length = (vector: Float64Array): number => vec3.length([vector[0], vector[1], vector[2]]);
    const farthest = floats.reduce((most, { arm, half }) => Math.max(most, length(arm) + 2 * length(half)), 0);
    return {
      floats,
      volume: floats.reduce((sum, { volume }) => sum + volume, 0),
      mass: matter.mass,
      center: Float64Array.from(matter.center),
      inertia: Float64Array.from(matter.inertia.flat()),
      reach: vec3.length(matter.center) + farthest,
      formsBed: parts.some(({ shape }) => shape.formsBed),
    };
  }

  #formOf(unit: Shape): Displacer {
    if (unit.kind === 'sphere') return new Ball();
    const key = formKey(unit);
    const sides = unit.kind === 'capsule' ? 12 : 16;
    const form =
      this.#forms.get(key) ?? new Polyhedron(convexHull(withVolume(outlinePoints(unit, sides)), mostCorners));
    if (this.#forms.size >= mostForms) this.#forms.clear();
    this.#forms.set(key, form);
    return form;
  }
}

const createVessels = (reader: Reader<Component>): Vessels => new Vessels(reader as Context<Component>);

export const vesselsOf = (context: Context<Component>): Pick<Vessels, 'forEach'> => context.cached(createVessels);
