import { material } from '../../components/material.ts';
import { shape } from '../../components/shape/shape.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';
import { drawnKindOf } from '../core/scene/shapes.ts';

import { hasOwnTextures } from '../core/scene/texture-set.ts';

const texturedEntities = entitiesWhere([shape, material], (reader, id) => {
  const solid = reader.view(id, shape);
  if (solid && hasOwnTextures(reader.view(id, material))) return true;
  const materials = (solid && drawnKindOf(solid).model?.(solid).materials) ?? [];
  return materials.some(
    ({ textures, alphaMode, finish }) => alphaMode === 'MASK' || finish || Object.keys(textures).length > 0,
  );
});

/** The textures of models and materials, and the holes that they cut. */
export const models = defineFeature({
  name: 'textures',
  runsOn: onStage,
  isUsed: ({ reader }) => texturedEntities(reader).length > 0,
  load: () => import('./passes.ts'),
});
