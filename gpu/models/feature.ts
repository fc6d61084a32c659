import { shape } from '../../components/shape/shape.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';
import { drawnKinds } from '../core/scene/shapes.ts';

const texturedEntities = entitiesWhere([shape], (reader, id) => {
  const solid = reader.view(id, shape);
  const materials = (solid && drawnKinds[solid.kind].model?.(solid).materials) ?? [];
  return materials.some(({ textures, alphaMode }) => alphaMode === 'MASK' || Object.keys(textures).length > 0);
});

/** The textures of models, and the holes that they cut. */
export const models = defineFeature({
  name: 'textures',
  runsOn: onStage,
  isUsed: ({ reader }) => texturedEntities(reader).length > 0,
  load: () => import('./passes.ts'),
});
