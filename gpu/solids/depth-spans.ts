import { Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { boxInFrustum } from '../core/frustum.ts';
import type { Frame } from '../core/graph/frame.ts';
import { RenderScene } from '../core/scene/render-scene.ts';
import { relative } from '../core/view.ts';
import { shadedSpans } from '../shadows/slabs.ts';

/** The ground is found by this many rays along each side of the picture. */
const raysAcross = 9;

function listGround(frame: Frame): void {
  const { position, right, up, forward, extent, near, far } = frame.view;
  const [ray, local] = [new Ray(), new Ray()];
  const across = (index: number): number => (2 * index) / (raysAcross - 1) - 1;
  // This allows for what lies between the rays.
  const margin = Math.hypot(...extent) / 2;
  for (const ground of solidsOf(frame.reader).landscapes) {
    let [from, to] = [Infinity, -Infinity];
    for (let index = 0; ground.shape.visible && index < raysAcross ** 2; index++) {
      const aside = vec3.addScaled(position, right, extent[0] * across(index % raysAcross));
      ray.aim(vec3.addScaled(aside, up, extent[1] * across(Math.floor(index / raysAcross))), forward, far);
      ground.localize(ray, local);
      local.reach = far;
      if (ground.form.contains(local) || !ground.form.cast(local)) continue;
      [from, to] = [Math.min(from, local.reach), Math.max(to, local.reach)];
    }
    if (from <= to) frame.add(shadedSpans, { from: Math.max(from - margin, near), to: to + margin, isSolid: false });
  }
}

/** Says how deep in an orthographic view its solids are. */
export function listDepthSpans(frame: Frame): void {
  const { view } = frame;
  const slant = view.forward.map(Math.abs) as vec3.Vec3;
  for (const batch of frame.state(RenderScene).batches) {
    if (batch.traits.isGround || !boxInFrustum(view.frustum, relative(view, batch.center), batch.halfExtents)) continue;
    // The batch's own box depends on its past, which a picture must not.
    for (const member of batch.members) {
      const center = relative(view, member.center);
      if (!boxInFrustum(view.frustum, center, member.halfExtents)) continue;
      const [depth, half] = [vec3.dot(center, view.forward), vec3.dot(member.halfExtents, slant)];
      frame.add(shadedSpans, { from: Math.max(depth - half, view.near), to: depth + half, isSolid: true });
    }
  }
  listGround(frame);
}
