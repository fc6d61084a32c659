import { explosion } from '../../components/explosion/explosion.ts';
import { defineFeature } from '../core/graph/feature.ts';
import { explosions } from '../explosions/feature.ts';

/** Explosions of the style `stylized`. */
export const stylized = defineFeature({
  name: 'stylized',
  needs: [explosions],
  isUsed: ({ reader }) => reader.query(explosion).some((id) => reader.view(id, explosion)?.style === 'stylized'),
  load: () => import('./passes.ts'),
});
