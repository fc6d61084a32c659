import { defineFeature } from '../core/graph/feature.ts';

export const noise = defineFeature({ name: 'noise', load: () => import('./passes.ts') });
