import type { Body } from '../../components/body.ts';
import { quat, vec3 } from '../../engine/math/index.ts';

/** A rigid lump of matter, in the frame of its body. */
export interface Lump {
  /** kg. */
  readonly mass: number;
  readonly center: vec3.Vec3;
  /** kg·m² about its centre, along the axes of `frame`. */
  readonly moments: vec3.Vec3;
  readonly frame: quat.Quat;
}

export interface MassProperties {
  /** kg. */
  readonly mass: number;
  readonly center: vec3.Vec3;
  /** The rows of the inertia tensor about the centre, in kg·m². */
  readonly inertia: readonly [vec3.Vec3, vec3.Vec3, vec3.Vec3];
}

export const axes = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
] as const;

function centerOf(lumps: readonly Lump[]): Pick<Lump, 'mass' | 'center'> {
  const mass = lumps.reduce((sum, lump) => sum + lump.mass, 0);
  const center = lumps.reduce((sum, lump) => vec3.addScaled(sum, lump.center, lump.mass / mass), [
    0, 0, 0,
  ] as vec3.Vec3);
  return { mass, center };
}

export const scaledLump = ({ mass, center, moments, frame }: Lump, factor: number): Lump => ({
  mass: mass * factor,
  center,
  moments: vec3.scale(moments, factor),
  frame,
});

/** Lumps of density 1 are given their densities, scaled to a body's `mass`, and moved as one to its centre of mass. */
export function weighed(lumps: readonly Lump[], densities: readonly number[], { mass, centerOfMass }: Body): Lump[] {
  const dense = lumps.map((lump, index) => scaledLump(lump, densities[index]));
  const whole = centerOf(dense);
  const shift = vec3.subtract(centerOfMass ?? whole.center, whole.center);
  return dense.map((lump) => ({
    ...scaledLump(lump, mass === undefined ? 1 : mass / whole.mass),
    center: vec3.add(lump.center, shift),
  }));
}

/** A body with no shape is a ball 1 m across, and weighs 1 kg unless it says otherwise. */
export function shapelessLump({ mass = 1, centerOfMass = [0, 0, 0] }: Body): Lump {
  return { mass, center: centerOfMass, moments: [mass / 10, mass / 10, mass / 10], frame: [0, 0, 0, 1] };
}

/** By the parallel axis theorem. The result is turned by `rotation`. */
export function combined(lumps: readonly Lump[], rotation: quat.ReadonlyQuat): MassProperties {
  const { mass, center } = centerOf(lumps);
  const row = (axis: vec3.ReadonlyVec3): vec3.Vec3 => {
    const spin = quat.rotate(quat.conjugate(rotation), axis);
    let momentum: vec3.Vec3 = [0, 0, 0];
    for (const lump of lumps) {
      const arm = vec3.subtract(lump.center, center);
      const own = quat.rotate(lump.frame, vec3.multiply(quat.rotate(quat.conjugate(lump.frame), spin), lump.moments));
      momentum = vec3.addScaled(vec3.add(momentum, own), vec3.cross(arm, vec3.cross(spin, arm)), lump.mass);
    }
    return quat.rotate(rotation, momentum);
  };
  return { mass, center: quat.rotate(rotation, center), inertia: [row(axes[0]), row(axes[1]), row(axes[2])] };
}

/** The angular velocity that goes with an angular momentum, by Cramer's rule. */
export function spinFrom({ inertia: [a, b, c] }: MassProperties, momentum: vec3.ReadonlyVec3): vec3.Vec3 {
  const cofactors = [vec3.cross(b, c), vec3.cross(c, a), vec3.cross(a, b)];
  const determinant = vec3.dot(a, cofactors[0]);
  return cofactors.map((row) => (determinant > 0 ? vec3.dot(row, momentum) / determinant : 0)) as vec3.Vec3;
}
