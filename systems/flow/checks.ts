import { type Flow, flow } from '../../components/flow/flow.ts';
import { cellsOfDisc, frameOf, type GridFrame, placeOnGrid } from '../../components/flow/frame.ts';
import { composePoses, type Pose, transform, worldPose } from '../../components/transform.ts';
import { completeWater, type Water, water } from '../../components/water/water.ts';
import type { Component, PendingChange } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { RepriseError, refuseValue, showValue } from '../../engine/error.ts';
import { poseWater } from '../../queries/water/bodies.ts';

/** Gravity may lean by this share of its strength, which covers a direction that was rounded. */
const levelGravity = 1e-6;

export function checkGravity(context: Context<Component>): void {
  const [x, y, z] = context.gravity;
  if (Math.abs(x) + Math.abs(z) <= -y * levelGravity) return;
  const message = `flow needs gravity that points straight down, and the world's is ${showValue([x, y, z])}`;
  context.refuseUnlessStored(new RepriseError(message, { path: ['flow'] }), 'the water feels only its downward part');
}

/** The places in the list of those sources that hold none of a grid's cells. */
function sourcesOutside(frame: GridFrame, { sources }: Flow): number[] {
  return [...sources.keys()].filter((index) => {
    const { position, radius } = sources[index];
    if (!position) return false;
    const place = placeOnGrid(frame, ...position);
    const isInside = [frame.columns, frame.rows].every(
      (cells, axis) => place[axis] >= 0 && place[axis] <= cells * frame.cellSize[axis],
    );
    return !isInside && cellsOfDisc(frame, { position: place, radius }).cells.length === 0;
  });
}

/** `excused` are the positions of sources that were outside already. */
export function checkSources(
  context: Context<Component>,
  frame: GridFrame,
  settings: Flow,
  excused: readonly string[] = [],
): void {
  for (const index of sourcesOutside(frame, settings)) {
    const { position } = settings.sources[index];
    if (excused.includes(`${position}`)) continue;
    const size = [frame.columns, frame.rows].map((cells, axis) => Number((cells * frame.cellSize[axis]).toFixed(3)));
    const middle = showValue([frame.center[0], frame.center[2]]);
    const rule = `a place in the world that is within its water, which is ${size.join(' × ')} m about ${middle}`;
    context.refuseUnlessStored(
      refuseValue(['flow', 'sources', index, 'position'], position, rule),
      'that source moves no water',
    );
  }
}

const unmoved: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

const frameAt = (fields: Water, { cellSize }: Flow, pose: Pose): GridFrame =>
  frameOf(poseWater(completeWater(fields), pose, []), cellSize);

/** Refuses a flow that its world's gravity cannot drive, and a change that leaves a source outside its water. */
export function checkFlowChange(context: Context<Component>, { id, parent, view }: PendingChange): undefined {
  const [before, after] = [context.view(id, flow), view(flow) as Flow];
  if (!before) checkGravity(context);
  if (!after.sources.some(({ position }) => position)) return;
  // In a scene, a parent may come after its child, and has no place until then.
  if (parent && context.componentsOf(parent).length === 0) return;
  const own = (view(transform) as Pose | undefined) ?? unmoved;
  const frame = frameAt(view(water) as Water, after, parent ? composePoses(worldPose(context, parent), own) : own);
  const wereOutside = before
    ? sourcesOutside(frameAt(context.view(id, water) as Water, before, worldPose(context, id)), before)
    : [];
  checkSources(
    context,
    frame,
    after,
    wereOutside.map((index) => `${before?.sources[index].position}`),
  );
}
