import { fire } from '../../components/fire.ts';
import { defineFeature } from '../core/graph/feature.ts';
import { particles } from '../particles/feature.ts';
import { smoke } from '../smoke/feature.ts';

/** Fires that go on burning. */
export const fires = defineFeature({
  name: 'fires',
  needs: [particles, smoke],
  isUsed: ({ reader }) => reader.query(fire).length > 0,
  load: () => import('./passes.ts'),
});
