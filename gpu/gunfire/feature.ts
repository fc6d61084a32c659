import { hit } from '../../components/hit.ts';
import { launch } from '../../components/launch.ts';
import { projectile } from '../../components/projectile.ts';
import { defineFeature } from '../core/graph/feature.ts';
import { particles } from '../particles/feature.ts';

/** Muzzle flashes, tracers and hits. */
export const gunfire = defineFeature({
  name: 'gunfire',
  needs: [particles],
  isUsed: ({ reader }) => [launch, projectile, hit].some((component) => reader.query(component).length > 0),
  load: () => import('./passes.ts'),
});
