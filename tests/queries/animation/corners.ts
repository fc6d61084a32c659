import { partVertex } from '../../../components/shape/model.ts';
import { ModelPose } from '../../../queries/animation/pose.ts';
import { posingOf } from '../../../queries/animation/posing.ts';

const cornersOf = (model, place) =>
  model.parts.flatMap((part) => {
    const { matrix, positions } = place(part);
    return Array.from(model.geometries[part.geometry].indices, (vertex) =>
      partVertex({ matrix }, { positions }, vertex),
    );
  });

/** The corners of every triangle of a model in its default pose. */
export const restingCorners = (model) => cornersOf(model, (part) => ({ ...part, ...model.geometries[part.geometry] }));

/** The same for an entity's model as it is posed now, in its own frame. */
export function posedCorners(reader, id) {
  const posing = posingOf(reader, id);
  const pose = new ModelPose(posing, reader.time);
  return cornersOf(posing.model, (part) => ({ matrix: pose.placementOf(part), positions: pose.positionsOf(part) }));
}

/** Metres between the furthest pair of matching points. */
export function largestGap(ours, theirs) {
  if (ours.length !== theirs.length || ours.length === 0) return Infinity;
  return ours.reduce(
    (most, point, at) => Math.max(most, Math.hypot(...point.map((part, axis) => part - theirs[at][axis]))),
    0,
  );
}
