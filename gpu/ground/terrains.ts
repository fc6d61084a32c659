import { mat4d } from 'wgpu-matrix';
import type { Frame } from '../core/graph/frame.ts';
import { relative, type View } from '../core/view.ts';
import type { DrawnGround } from './grounds.ts';
import { HeightFields } from './height-fields.ts';
import terrainModule from './terrains.wesl';

function gridFromWorld(view: View, { terrain, pose }: DrawnGround): Float64Array {
  const placed = mat4d.multiply(mat4d.translation(relative(view, pose.position)), mat4d.fromQuat(pose.rotation));
  const matrix = mat4d.scale(placed, pose.scale);
  if (terrain) {
    const { grid, size } = terrain;
    mat4d.translate(matrix, [-size[0] / 2, 0, -size[1] / 2], matrix);
    mat4d.scale(matrix, [size[0] / (grid.columns - 1), 1, size[1] / (grid.rows - 1)], matrix);
  }
  return mat4d.inverse(matrix);
}

/** Provides some grounds to terrains.wesl, with heights that are measured along the world's Y or each ground's own. */
export function provideGrounds(
  frame: Frame,
  grounds: readonly DrawnGround[],
  along: 'worldY' | 'ownY' = 'worldY',
): void {
  const heights = grounds.some(({ terrain }) => terrain) ? frame.state(HeightFields).update(frame) : undefined;
  const terrains = grounds.map((ground) => {
    const matrix = gridFromWorld(frame.view, ground);
    const { rows = 0, columns = 0 } = ground.terrain?.grid ?? {};
    // One that stands on its side has no height along the world's Y.
    const heightScale = along === 'worldY' && matrix[5] > 0 ? 1 / matrix[5] : ground.pose.scale[1];
    return { gridFromWorld: matrix, heightScale, rows, columns, firstHeight: heights?.of(ground.id)?.first ?? 0 };
  });
  frame.provide(terrainModule, { terrains, terrainHeights: heights?.buffer ?? null });
}
