import { mat4d } from 'wgpu-matrix';
import type { Pieces } from '../../../components/shape/pieces.ts';
import type { Shape } from '../../../components/shape/shape.ts';
import { substances } from '../../../components/shape/substances.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { boxesOf } from '../../../queries/breakable/boxes.ts';
import { prismSides } from '../../../queries/breakable/cutting.ts';
import { PiecesForm } from '../../../queries/breakable/pieces-form.ts';
import { clipGeometry, flatGeometry, innerFaces } from '../../../queries/breakable/surface.ts';
import { formKey } from '../../../queries/solids/kinds/index.ts';
import type { DrawnKind, ShapePart } from './shapes.ts';

const matrixOf = (): number[] => new Array<number>(16).fill(0);

/**
 * A solid that has broken is drawn as the meshes of the whole, cut down to its pieces, and the faces between those and
 * the rest. Its vertices stay in the whole's frame, so its patterns and textures lie as they did.
 */
export function brokenKind(whole: DrawnKind): DrawnKind {
  const formOf = (solid: Shape): PiecesForm => new PiecesForm(solid, solid.pieces as Pieces);
  return {
    isBox: whole.isBox,
    model: whole.model,
    boxes: (solid) => boxesOf(solid.pieces as Pieces, () => formOf(solid)),
    parts(solid, options) {
      const form = formOf(solid);
      if (form.kept.length === 0) return [];
      const { origin, scale, material } = form.pieces;
      const key = formKey(solid);
      const shift = mat4d.translation(vec3.scale(vec3.divide(origin, scale), -1), matrixOf());
      const outside = whole.parts(solid, { ...options, reach: undefined }).flatMap((part, index): ShapePart[] => {
        const mesh = part.meshes.find(({ segments = Infinity }) => segments >= prismSides) ?? part.meshes[0];
        const geometry = part.isStroke ? undefined : clipGeometry(form, mesh.build(), part.matrix);
        if (!geometry?.indices.length) return [];
        const matrix = mat4d.multiply(shift, part.matrix as number[], matrixOf());
        return [
          {
            ...part,
            curve: undefined,
            matrix,
            meshes: [{ key: `${key} ${index} ${mesh.key}`, build: () => geometry }],
          },
        ];
      });
      const faces = innerFaces(form);
      if (faces.length === 0) return outside;
      const matrix = mat4d.scale(shift, vec3.divide([1, 1, 1], scale), matrixOf());
      const meshes = [{ key: `${key} inside`, build: () => flatGeometry(faces) }];
      return [...outside, { meshes, matrix, inside: substances[material] }];
    },
  };
}
