import { tileSide } from '../../engine/tiled-grid.ts';
import { edgeStages } from './edge-scheme.ts';
import { blockSide, planes, uniforms } from './planes.ts';
import { gridStages } from './scheme.ts';

/** All that a generator needs. */
export const program = { planes, uniforms, blockSide, tileSide, stages: { ...gridStages, ...edgeStages } };

export type StageName = keyof typeof program.stages;
