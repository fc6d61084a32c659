import type { Explosion } from '../../components/explosion/explosion.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { scorchedSolids } from '../../queries/effects/scorch.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import type { FrameInput } from '../core/graph/input.ts';
import type { Decal } from '../lights/lists.ts';
import { blocksLight, tethered } from './tether.ts';

/** Flames scorch from this share of the mark's radius over their origin, so that a kerb leaves no long shadow. */
const flameHeight = 0.25;

/** Keeps a mark to the solids that flames from `origin`, which is relative to the camera, have reached. */
export function burntFrom(frame: FrameInput, origin: vec3.Vec3, mark: Decal, scorched?: Explosion['scorched']): Decal {
  const radius = Math.max(...mark.halfExtents);
  const solids = scorchedSolids(frame.reader, vec3.add(origin, frame.view.position), radius, scorched);
  const above = vec3.addScaled(origin, quat.rotate(mark.rotation, [0, 1, 0]), flameHeight * radius);
  const blocks = (solid: Solid): boolean => blocksLight(solid) && solids.includes(solid.id);
  const source = scorched?.length === 0 ? above : tethered(frame, origin, above, flameHeight * radius, blocks);
  return { ...mark, blast: { source, solids } };
}
