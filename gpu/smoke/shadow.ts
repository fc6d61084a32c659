import { vec3 } from '../../engine/math/index.ts';
import { type Shade, shadeBins, vectorsPerBin } from './shadow.wesl';

const wordsPerBin = 4 * vectorsPerBin;

interface Box {
  readonly center: vec3.Vec3;
  readonly halfSides: vec3.Vec3;
}

/** The least and the greatest that each cloud reaches along an axis. */
function spansAlong(axis: vec3.Vec3, clouds: readonly Box[]): number[] {
  const spans: number[] = [];
  for (const { center, halfSides } of clouds) {
    const middle = vec3.dot(center, axis);
    const half = Math.abs(axis[0]) * halfSides[0] + Math.abs(axis[1]) * halfSides[1] + Math.abs(axis[2]) * halfSides[2];
    spans.push(middle - half, middle + half);
  }
  return spans;
}

/** Two axes across the sun's light. */
export function axesAcross(sunDirection: vec3.Vec3): vec3.Vec3[] {
  const across = vec3.normalize(vec3.cross(sunDirection, Math.abs(sunDirection[1]) < 0.99 ? [0, 1, 0] : [1, 0, 0]));
  return [across, vec3.cross(sunDirection, across)];
}

/** Bins clouds as the sun sees them. */
export function binShade(sunDirection: vec3.Vec3, clouds: readonly Box[], sparesScene: boolean): Shade {
  const bits = new Uint32Array(2 * shadeBins * wordsPerBin);
  const [columnOf, rowOf] = axesAcross(sunDirection).map((axis, side) => {
    const spans = spansAlong(axis, clouds);
    const least = Math.min(...spans);
    const perMetre = (shadeBins - 1e-3) / Math.max(Math.max(...spans) - least, 1e-6);
    for (let item = 0; 2 * item < spans.length; item++) {
      const last = (spans[2 * item + 1] - least) * perMetre;
      for (let bin = Math.floor((spans[2 * item] - least) * perMetre); bin <= last; bin++)
        bits[(side * shadeBins + bin) * wordsPerBin + (item >> 5)] |= 1 << (item & 31);
    }
    return [...vec3.scale(axis, perMetre), -least * perMetre];
  });
  return { columnOf, rowOf, sparesScene, words: Math.ceil(clouds.length / 32), bits };
}
