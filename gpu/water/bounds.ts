import { flow } from '../../components/flow/flow.ts';
import { type FlowState, flowStateOf } from '../../queries/flow/state.ts';
import { type WaterBody, waterBodies } from '../../queries/water/bodies.ts';
import { turnedBoxInFrustum } from '../core/frustum.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { relative } from '../core/view.ts';

export interface DrawnBody extends WaterBody {
  readonly flow: FlowState | undefined;
  /** No water is higher than this, in metres over `center`. */
  readonly crest: number;
  /** No ground that it has wetted is higher than this. */
  readonly ceiling: number;
  /** That of its flow, or 0 if it does not flow. */
  readonly foamStrength: number;
}

/** With no ceiling, ground that a flood has left wet is looked for up to this many metres over its highest water. */
const wettedHeight = 50;

export function drawnBodies({ reader, snapshot }: FrameInput): DrawnBody[] {
  return waterBodies(reader, snapshot.timeOffset).map((body) => {
    const state = flowStateOf(reader, body.id);
    // At the tick before, it may have stood a little higher.
    const crest = state ? Math.max(state.top, -body.depth) + state.cellSize[0] + body.maxHeight : body.maxHeight;
    const { bedCeiling = state ? crest + wettedHeight : 0, foamStrength = 0 } = reader.view(body.id, flow) ?? {};
    return Object.assign(body, {
      flow: state,
      surf: state ? undefined : body.surf,
      crest,
      ceiling: Math.max(bedCeiling, crest),
      foamStrength,
    });
  });
}

export function isInView(
  { view }: FrameInput,
  { shape, center, axis: [x, z], halfExtents: [wide, long], depth, ceiling: top, flow }: DrawnBody,
): boolean {
  // Falling water may be far outside its body.
  if (shape === 'ocean' || flow?.falls.strands.length) return true;
  const middle = relative(view, [center[0], center[1] + (top - depth) / 2, center[2]]);
  return turnedBoxInFrustum(view.frustum, middle, [
    [wide * x, 0, wide * z],
    [0, (top + depth) / 2, 0],
    [-long * z, 0, long * x],
  ]);
}
