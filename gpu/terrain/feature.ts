import { defineFeature, onStage } from '../core/graph/feature.ts';

/** Draws each terrain with as many triangles as the picture can show. */
export const terrainTiles = defineFeature({ name: 'terrain', runsOn: onStage, load: () => import('./passes.ts') });
