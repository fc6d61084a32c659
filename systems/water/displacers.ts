import type { Face } from '../../engine/geometry/hull.ts';
import { vec3 } from '../../engine/math/index.ts';

/** A plane of water across a form, and what lies under it. A point p is `height + rise · p` metres over the water. */
export class PlaneCut {
  height = 0;
  readonly rise = new Float64Array(3);
  /** The share of the form's volume that is under the plane. */
  share = 0;
  /** The centre of that share. */
  readonly center = new Float64Array(3);
  /** How far its lowest point is under the plane, in metres. */
  deepest = 0;
}

/** A convex form about its centre of volume, which can be cut exactly. */
export interface Displacer {
  /** Its centre of volume, in the frame that it was given in. */
  readonly center: vec3.ReadonlyVec3;
  /** Its drag coefficient times its frontal area is this, times its volume, over its length along the flow. */
  readonly bluntness: number;
  /** Half its length along a direction, times the length of that direction. */
  halfSpan(direction: vec3.ReadonlyVec3): number;
  cut(cut: PlaneCut): void;
}

/** The ball of radius 1. */
export class UnitBall implements Displacer {
  readonly center = [0, 0, 0] as const;
  /** A drag coefficient of 0.47. */
  readonly bluntness = 0.47 * 1.5;

  halfSpan(direction: vec3.ReadonlyVec3): number {
    return vec3.length(direction);
  }

  cut(cut: PlaneCut): void {
    const { rise, center } = cut;
    const steep = Math.sqrt(rise[0] * rise[0] + rise[1] * rise[1] + rise[2] * rise[2]);
    cut.deepest = steep - cut.height;
    const cap = Math.min(Math.max(cut.deepest / steep, 0), 2);
    cut.share = (cap * cap * (3 - cap)) / 4;
    const drop = (3 * (2 - cap) * (2 - cap)) / (4 * (3 - cap) * steep);
    for (let axis = 0; axis < 3; axis++) center[axis] = -drop * rise[axis];
  }
}

export class Polyhedron implements Displacer {
  readonly center: vec3.Vec3;
  readonly volume: number;
  /** A cube's drag coefficient. */
  readonly bluntness = 1.05;
  /** Four numbers for each corner: its place, and its height over the water in the present cut. */
  readonly #corners: Float64Array;
  /** Three offsets into `#corners` for each triangle. */
  readonly #triangles: Uint16Array;
  /** For each triangle, twice its area along its normal, the dot product of that with a corner, and their sum. */
  readonly #planes: Float64Array;

  constructor(faces: readonly Face[]) {
    const corners = [...new Set(faces.flatMap((face) => face.corners))];
    const [apex] = corners;
    const areas = faces.map(({ corners: [a, b, c] }) => vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)));
    const volumes = faces.map((face, index) => vec3.dot(areas[index], vec3.subtract(face.corners[0], apex)) / 6);
    this.volume = volumes.reduce((sum, volume) => sum + volume);
    this.center = faces.reduce<vec3.Vec3>(
      (sum, face, index) =>
        vec3.addScaled(sum, face.corners.reduce(vec3.add, apex), volumes[index] / (4 * this.volume)),
      [0, 0, 0],
    );
    const local = (corner: vec3.Vec3): vec3.Vec3 => vec3.subtract(corner, this.center);
    this.#corners = Float64Array.from(corners.flatMap((corner) => [...local(corner), 0]));
    this.#triangles = Uint16Array.from(faces.flatMap((face) => face.corners.map((one) => 4 * corners.indexOf(one))));
    this.#planes = Float64Array.from(
      areas.flatMap((area, index) => {
        const [a, b, c] = faces[index].corners.map(local);
        return [...area, vec3.dot(area, a), ...vec3.add(vec3.add(a, b), c)];
      }),
    );
  }

  halfSpan([x, y, z]: vec3.ReadonlyVec3): number {
    const corners = this.#corners;
    const along = Array.from(
      { length: corners.length / 4 },
      (_, index) => x * corners[4 * index] + y * corners[4 * index + 1] + z * corners[4 * index + 2],
    );
    return (Math.max(...along) - Math.min(...along)) / 2;
  }

  cut(cut: PlaneCut): void {
    const corners = this.#corners;
    const { rise, height, center } = cut;
    let lowest = Infinity;
    let highest = -Infinity;
    for (let at = 0; at < corners.length; at += 4) {
      const over = height + rise[0] * corners[at] + rise[1] * corners[at + 1] + rise[2] * corners[at + 2];
      corners[at + 3] = over;
      if (over < lowest) lowest = over;
      if (over > highest) highest = over;
    }
    cut.deepest = -lowest;
    cut.share = highest <= 0 ? 1 : 0;
    center[0] = center[1] = center[2] = 0;
    if (lowest < 0 && highest > 0) this.#integrate(cut);
  }

  /** Sums the cones from a point of the water's plane to the wet part of each triangle. The lid adds nothing. */
  #integrate(cut: PlaneCut): void {
    const corners = this.#corners;
    const triangles = this.#triangles;
    const planes = this.#planes;
    const { rise, center } = cut;
    const along = -cut.height / (rise[0] * rise[0] + rise[1] * rise[1] + rise[2] * rise[2]);
    const apexX = rise[0] * along;
    const apexY = rise[1] * along;
    const apexZ = rise[2] * along;
    let volume = 0;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = 0, plane = 0; at < triangles.length; at += 3, plane += 7) {
      const first = triangles[at];
      const second = triangles[at + 1];
      const third = triangles[at + 2];
      const sides = +(corners[first + 3] < 0) | (+(corners[second + 3] < 0) << 1) | (+(corners[third + 3] < 0) << 2);
      if (sides === 0) continue;
      let cone = planes[plane + 3] - planes[plane] * apexX - planes[plane + 1] * apexY - planes[plane + 2] * apexZ;
      // The wet part is the tip at the corner that is alone on its side, or the whole less that tip.
      let alone = sides;
      if (sides & (sides - 1)) {
        volume += cone;
        x += cone * planes[plane + 4];
        y += cone * planes[plane + 5];
        z += cone * planes[plane + 6];
        if (sides === 7) continue;
        alone = 7 - sides;
        cone = -cone;
      }
      const a = triangles[at + (alone >> 1)];
      const b = alone === 1 ? second : first;
      const c = alone === 4 ? second : third;
      const toB = corners[a + 3] / (corners[a + 3] - corners[b + 3]);
      const toC = corners[a + 3] / (corners[a + 3] - corners[c + 3]);
      const tip = cone * toB * toC;
      const toA = 3 - toB - toC;
      volume += tip;
      x += tip * (toA * corners[a] + toB * corners[b] + toC * corners[c]);
      y += tip * (toA * corners[a + 1] + toB * corners[b + 1] + toC * corners[c + 1]);
      z += tip * (toA * corners[a + 2] + toB * corners[b + 2] + toC * corners[c + 2]);
    }
    const share = volume / (6 * this.volume);
    // A smaller share is only rounding error, and has no centre.
    if (!(share > 1e-12)) return;
    cut.share = Math.min(share, 1);
    center[0] = (x / volume + apexX) / 4;
    center[1] = (y / volume + apexY) / 4;
    center[2] = (z / volume + apexZ) / 4;
  }
}
