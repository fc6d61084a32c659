import { defineFeature } from '../core/graph/feature.ts';

export const composite = defineFeature({ name: 'composite', load: () => import('./passes.ts') });
