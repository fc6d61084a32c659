import { vec3 } from '../../engine/math/index.ts';
import type { Plume } from './lists.ts';
import { mostPlumes, plumeKnots, type Shade, shadeBins, vectorsPerBin } from './shadow.wesl';

const wordsPerBin = 4 * vectorsPerBin;

interface Box {
  readonly center: vec3.Vec3;
  readonly halfSides: vec3.Vec3;
}

/** The least and the greatest that each cloud reaches along an axis, and then each plume. */
function spansAlong(axis: vec3.Vec3, clouds: readonly Box[], plumes: readonly Plume[]): number[] {
  const spans: number[] = [];
  for (const { center, halfSides } of clouds) {
    const middle = vec3.dot(center, axis);
    const half = Math.abs(axis[0]) * halfSides[0] + Math.abs(axis[1]) * halfSides[1] + Math.abs(axis[2]) * halfSides[2];
    spans.push(middle - half, middle + half);
  }
  for (const { knots } of plumes) {
    let [least, greatest] = [Infinity, -Infinity];
    for (let at = 0; at < 4 * plumeKnots; at += 4) {
      const middle = knots[at] * axis[0] + knots[at + 1] * axis[1] + knots[at + 2] * axis[2];
      least = Math.min(least, middle - knots[at + 3]);
      greatest = Math.max(greatest, middle + knots[at + 3]);
    }
    spans.push(least, greatest);
  }
  return spans;
}

/** Bins clouds and plumes as the sun sees them. Past `mostPlumes`, the furthest plumes cast no shadow. */
export function binShade(
  sunDirection: vec3.Vec3,
  clouds: readonly Box[],
  all: readonly Plume[],
  reachesScene: boolean,
): Shade {
  const plumes = all.toSorted((a, b) => a.distance - b.distance).slice(0, mostPlumes);
  const across = vec3.normalize(vec3.cross(sunDirection, Math.abs(sunDirection[1]) < 0.99 ? [0, 1, 0] : [1, 0, 0]));
  const bits = new Uint32Array(2 * shadeBins * wordsPerBin);
  const [columnOf, rowOf] = [across, vec3.cross(sunDirection, across)].map((axis, side) => {
    const spans = spansAlong(axis, clouds, plumes);
    const least = Math.min(...spans);
    const perMetre = (shadeBins - 1e-3) / Math.max(Math.max(...spans) - least, 1e-6);
    for (let item = 0; 2 * item < spans.length; item++) {
      const last = (spans[2 * item + 1] - least) * perMetre;
      for (let bin = Math.floor((spans[2 * item] - least) * perMetre); bin <= last; bin++)
        bits[(side * shadeBins + bin) * wordsPerBin + (item >> 5)] |= 1 << (item & 31);
    }
    return [...vec3.scale(axis, perMetre), -least * perMetre];
  });
  return {
    columnOf,
    rowOf,
    reachesScene,
    firstPlume: clouds.length,
    words: Math.ceil((clouds.length + plumes.length) / 32),
    bits,
    plumes: plumes.flatMap(({ knots }) => knots),
  };
}
