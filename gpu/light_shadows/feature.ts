import { light } from '../../components/light.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';
import { litEntities } from '../lights/model-lights.ts';

/** The shadows of point lights and spot lights, and those that solids leave in a scorch mark. Effects load it too. */
export const lightShadows = defineFeature({
  name: 'light shadows',
  runsOn: onStage,
  isUsed: ({ reader }) => reader.query(light).length + litEntities(reader).length > 0,
  load: () => import('./passes.ts'),
});
