import { explosion } from '../../components/explosion/explosion.ts';
import { defineFeature } from '../core/graph/feature.ts';
import { particles } from '../particles/feature.ts';
import { smoke } from '../smoke/feature.ts';

/** Fireballs, their smoke and what they throw, and the marks that all explosions leave. */
export const explosions = defineFeature({
  name: 'explosions',
  needs: [particles, smoke],
  isUsed: ({ reader }) => reader.query(explosion).length > 0,
  load: () => import('./passes.ts'),
});
