import { material } from '../../components/material.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';
import { surfaceOf } from '../core/scene/materials.ts';
import { groundIds } from '../ground/grounds.ts';

/** Blades on grassland, and trees on highland. */
export const plants = defineFeature({
  name: 'plants',
  runsOn: onStage,
  isUsed: ({ reader }) =>
    groundIds(reader).some((id) => ['grassland', 'highland'].includes(surfaceOf(reader.view(id, material), true))),
  load: () => import('./passes.ts'),
});
