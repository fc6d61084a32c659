import { modelOf, shape } from '../../components/shape/shape.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';

const finishedEntities = entitiesWhere(
  [shape],
  (reader, id) => !!modelOf(reader.view(id, shape))?.materials.some(({ finish }) => finish),
);

/** Materials with a clear coat, transmission, or a specular reflection of their own. */
export const finishes = defineFeature({
  name: 'finishes',
  runsOn: onStage,
  isUsed: ({ reader }) => finishedEntities(reader).length > 0,
  load: () => import('./passes.ts'),
});
