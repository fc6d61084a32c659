import { type Model, partVertex } from '../../../components/shape/model.ts';
import { type MeshForm, meshFormOf } from '../../models/mesh-form.ts';
import type { ShapeKind } from './kind.ts';

export const mesh: ShapeKind = {
  key: ({ src }) => `mesh ${src?.hash}`,
  form: ({ src }) => meshFormOf(src as Model),
  outline({ src }) {
    const { parts, geometries } = src as Model;
    return parts.flatMap((part) => {
      const geometry = geometries[part.geometry];
      return Array.from(new Set(geometry.indices), (vertex) => partVertex(part, geometry, vertex));
    });
  },
  triangles: (form) => (form as MeshForm).corners,
};
