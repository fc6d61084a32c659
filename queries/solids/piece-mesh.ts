import { identityMatrix } from '../../components/rig/matrix.ts';
import type { Geometry } from '../../components/shape/model.ts';
import { shape } from '../../components/shape/shape.ts';
import { substances } from '../../components/shape/substances.ts';
import type { Component } from '../../engine/component.ts';
import { type EntityRef, type Reader, requireEntity } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { PiecesForm } from '../breakable/pieces-form.ts';
import { clipGeometry, flatGeometry, innerFaces } from '../breakable/surface.ts';
import { formKey } from './kinds/index.ts';

/** The triangles of a solid that has broken, in its entity's frame. They are worked out when they are asked for. */
export interface PieceMesh {
  /** It changes when they do. */
  readonly key: string;
  /** The solid that it was first part of, which may be itself. */
  readonly source: number;
  /** The albedo of its inside. */
  readonly innerColor: vec3.ReadonlyVec3;
  /** The faces that the break has opened. */
  inner(): Geometry;
  /** What is left of its outside. Given the triangles of the unbroken shape, it cuts those, with all their attributes. */
  outer(whole?: Geometry): Geometry;
}

/** For a host that draws solids itself. It gives `undefined` for an entity that has not broken, and is no fragment. */
export function pieceMesh<C extends Component>(source: Reader<C>, entity: EntityRef): PieceMesh | undefined {
  const solid = source.view(requireEntity(source, entity), shape);
  if (!solid?.pieces) return undefined;
  const { pieces } = solid;
  const flat = (form: PiecesForm, faces: ReturnType<typeof innerFaces>): Geometry =>
    flatGeometry(
      faces.map(({ corners, normal }) => ({
        corners: corners.map((corner) => form.fromCutting(corner)),
        normal: vec3.normalize(vec3.multiply(normal, pieces.scale)),
      })),
    );
  return {
    key: formKey(solid),
    source: pieces.source,
    innerColor: substances[pieces.material].color,
    inner() {
      const form = new PiecesForm(solid, pieces);
      return flat(form, innerFaces(form));
    },
    outer(whole) {
      const form = new PiecesForm(solid, pieces);
      if (!whole) {
        const skin = form.kept.flatMap((piece) => form.cutting.pieces[piece].skin);
        return flat(
          form,
          skin.map(({ corners, plane }) => ({ corners, normal: plane.normal })),
        );
      }
      const left = clipGeometry(form, whole, identityMatrix);
      const shift = vec3.divide(pieces.origin, pieces.scale);
      return { ...left, positions: left.positions.map((value, at) => value - shift[at % 3]) };
    },
  };
}
