import { animation } from '../../components/animation/animation.ts';
import { articulation } from '../../components/animation/articulation.ts';
import { modelOf, shape } from '../../components/shape/shape.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';

const movingEntities = entitiesWhere(
  [shape, animation, articulation],
  (reader, id) =>
    reader.has(id, animation) || reader.has(id, articulation) || !!modelOf(reader.view(id, shape))?.strokes.length,
);

/** Poses models, and widens their points and lines to a pixel. */
export const posedModels = defineFeature({
  name: 'animation',
  runsOn: onStage,
  isUsed: ({ reader }) => movingEntities(reader).length > 0,
  load: () => import('./passes.ts'),
});
