import { defineFeature } from '../core/graph/feature.ts';

/** Point lights and decals. */
export const lights = defineFeature({ name: 'lights', load: () => import('./passes.ts') });
