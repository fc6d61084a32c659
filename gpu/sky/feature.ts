import { defineFeature } from '../core/graph/feature.ts';

/** The sky, and the daylight that comes from it. */
export const skyLight = defineFeature({ name: 'sky', load: () => import('./passes.ts') });
