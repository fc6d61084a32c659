import { defineFeature } from '../core/graph/feature.ts';

export const shadows = defineFeature({ name: 'shadows', load: () => import('./passes.ts') });
