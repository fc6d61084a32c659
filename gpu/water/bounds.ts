import { flow } from '../../components/flow/flow.ts';
import { type FlowState, flowStateOf } from '../../queries/flow/state.ts';
import { type WaterBody, waterBodies } from '../../queries/water/bodies.ts';
import type { Shot } from '../common/shot.ts';
import { boxInView, relative } from '../common/view.ts';

export interface DrawnBody extends WaterBody {
  readonly flow: FlowState | undefined;
  /** Metres over `center` that no water is above. */
  readonly crest: number;
  /** Nor is any ground that it has wetted above this. */
  readonly ceiling: number;
  /** Its flow's, or else 0. */
  readonly foamStrength: number;
}

export function drawnBodies({ reader, snapshot }: Shot): DrawnBody[] {
  return waterBodies(reader, snapshot.timeOffset).map((body) => {
    const state = flowStateOf(reader, body.id);
    // At the tick before, it may have stood a little higher.
    const crest = state ? Math.max(state.top, -body.depth) + state.cellSize[0] : body.maxHeight;
    const { bedCeiling = 0, foamStrength = 0 } = reader.view(body.id, flow) ?? {};
    return Object.assign(body, { flow: state, crest, ceiling: Math.max(bedCeiling, crest), foamStrength });
  });
}

export function isInView(
  { view }: Shot,
  { shape, center, axis: [x, z], halfExtents: [wide, long], depth, ceiling: top }: DrawnBody,
): boolean {
  if (shape === 'ocean') return true;
  const middle = relative(view, [center[0], center[1] + (top - depth) / 2, center[2]]);
  return boxInView(view, middle, [
    [wide * x, 0, wide * z],
    [0, (top + depth) / 2, 0],
    [-long * z, 0, long * x],
  ]);
}
