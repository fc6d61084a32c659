import type { Pieces } from '../../components/shape/pieces.ts';
import { boundsAround, centerOf, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { cbrt, vec3 } from '../../engine/math/index.ts';
import { type Hull, isBox, joinBoxes } from './hulls.ts';
import type { PiecesForm } from './pieces-form.ts';

/** A solid of no more pieces than this is one box. */
const fewPieces = 12;

/** The cubes of a grid whose middles are in a solid, joined into rows and then into slabs. */
function cubesIn(form: PiecesForm): readonly Hull[] {
  const { bounds, pieces } = form;
  const counts = halfExtentsOf(bounds).map((half) => Math.max(Math.round((3 * half) / pieces.size), 1));
  const step = halfExtentsOf(bounds).map((half, axis) => (2 * half) / counts[axis]) as vec3.Vec3;
  // The thinnest side is joined first.
  const [first, second, third] = [0, 1, 2].sort((a, b) => counts[a] - counts[b]);
  const cubes: Hull[] = [];
  const place = [0, 0, 0];
  for (place[third] = 0; place[third] < counts[third]; place[third]++) {
    for (place[second] = 0; place[second] < counts[second]; place[second]++) {
      for (place[first] = 0; place[first] < counts[first]; place[first]++) {
        const low = step.map((side, axis) => bounds[axis] + side * place[axis]) as vec3.Vec3;
        if (form.pieceAt(vec3.addScaled(low, step, 0.5)) >= 0)
          cubes.push({
            name: '',
            corners: [],
            bounds: [...low, ...vec3.add(low, step)],
            volume: step[0] * step[1] * step[2],
          });
      }
    }
  }
  return joinBoxes(joinBoxes(joinBoxes(cubes, 1), 4), 32);
}

function boxesIn(form: PiecesForm): (readonly number[])[] {
  const { kept, cutting, bounds } = form;
  if (kept.length === 0) return [];
  const hulls = form.hulls(false);
  if (hulls.every(isBox) || (cutting.carver && kept.length > fewPieces)) return hulls.map((hull) => hull.bounds);
  if (kept.length > fewPieces) return cubesIn(form).map((cube) => cube.bounds);
  const half = halfExtentsOf(bounds);
  const shrunk = vec3.scale(half, cbrt(form.bulk.volume / (8 * half[0] * half[1] * half[2])));
  return [[...vec3.subtract(centerOf(bounds), shrunk), ...vec3.add(centerOf(bounds), shrunk)]];
}

/** The value of a field never changes, so what follows from one can be kept with it. */
const known = new WeakMap<Pieces, readonly number[][]>();

/** Few boxes that roughly fill a broken solid and leave its holes open, in its entity's frame. */
export function boxesOf(pieces: Pieces, formOf: () => PiecesForm): readonly number[][] {
  if (!known.has(pieces)) {
    const form = formOf();
    const inFrame = (box: readonly number[]): number[] =>
      boundsAround([0, 3].map((at) => form.fromCutting([box[at], box[at + 1], box[at + 2]])));
    known.set(pieces, boxesIn(form).map(inFrame));
  }
  return known.get(pieces) as readonly number[][];
}
