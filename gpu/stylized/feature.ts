import { explosion } from '../../components/explosion/explosion.ts';
import { defineFeature } from '../core/graph/feature.ts';
import { explosions } from '../emitters/features.ts';

/** Explosions of the styles `stylized` and `sphere`. */
export const stylized = defineFeature({
  name: 'stylized',
  needs: [explosions],
  isUsed: ({ reader }) => reader.query(explosion).some((id) => reader.view(id, explosion)?.style !== 'volumetric'),
  load: () => import('./passes.ts'),
});
