import { defineFeature } from '../core/graph/feature.ts';

export const sky = defineFeature({ name: 'sky', load: () => import('./passes.ts') });
