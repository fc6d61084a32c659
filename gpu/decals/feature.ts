import { decal } from '../../components/decal.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { defineFeature } from '../core/graph/feature.ts';

const texturedDecals = entitiesWhere([decal], (reader, id) => !!reader.view(id, decal)?.texture);

export const decalTextures = defineFeature({
  name: 'decal textures',
  isUsed: ({ reader }) => texturedDecals(reader).length > 0,
  load: () => import('./passes.ts'),
});
