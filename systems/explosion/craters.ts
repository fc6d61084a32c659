import { type Body, body } from '../../components/body.ts';
import { type Crater, craterExtent, craterOf, craterRise } from '../../components/explosion/crater.ts';
import { excavation } from '../../components/shape/excavation.ts';
import { type Terrain, terrainOf, terrainSurface } from '../../components/shape/terrain.ts';
import { type Pose, pointToLocal, pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { defineSystem } from '../../engine/system.ts';
import type { TiledGrid } from '../../engine/tiled-grid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { type Detonation, detonations } from './detonation.ts';

/** `centre` is in the terrain's frame, and the crater in metres. */
function dig(offsets: TiledGrid, { size, grid }: Terrain, pose: Pose, centre: vec3.Vec3, crater: Crater): void {
  const [scaleX, scaleY, scaleZ] = pose.scale.map(Math.abs);
  const reach = crater.radius * craterExtent;
  /** The lines of vertices that the crater reaches along one axis, and the metres from its middle to each. */
  const lines = (middle: number, side: number, count: number): [number, number][] =>
    Array.from({ length: count }, (_, line): [number, number] => [
      line,
      (line / (count - 1) - 0.5) * side - middle,
    ]).filter(([, away]) => Math.abs(away) < reach);
  const columns = lines(centre[0] * scaleX, size[0] * scaleX, grid.columns);
  for (const [row, z] of lines(centre[2] * scaleZ, size[1] * scaleZ, grid.rows)) {
    for (const [column, x] of columns) {
      const rise = craterRise(crater, Math.sqrt(x * x + z * z));
      if (rise !== 0) offsets.set(row, column, offsets.get(row, column) + rise / scaleY);
    }
  }
}

/** Raises each body that the rim has covered the middle of, since it would fall through the terrain. */
function unearth(context: Context<Component>, before: Terrain, after: Terrain, pose: Pose): void {
  for (const id of [...solidsOf(context).byBody.keys()].sort((a, b) => a - b)) {
    if ((context.view(id, body) as Body).type !== 'dynamic') continue;
    const [x, y, z] = pointToLocal(pose, worldPose(context, id).position);
    const [old, now] = [before, after].map((terrain) => terrainSurface(terrain, x, z)?.height ?? -Infinity);
    const rise = now - old;
    if (!(rise > 0 && y > old - rise && y < now + rise)) continue;
    const parent = context.parentOf(id);
    const raised = pointToWorld(pose, [x, y + rise, z]);
    context.set(id, { transform: { position: parent ? pointToLocal(worldPose(context, parent), raised) : raised } });
  }
}

function excavate(context: Context<Component>, id: number, { event, charge }: Detonation): void {
  const terrain = terrainOf(context, id) as Terrain;
  const { size, grid } = terrain;
  const pose = worldPose(context, id);
  const centre = pointToLocal(pose, event.position);
  // A charge just past the edge digs into it too, so that terrains laid side by side stay joined.
  const [x, , z] = vec3.min(vec3.max(centre, [-size[0] / 2, 0, -size[1] / 2]), [size[0] / 2, 0, size[1] / 2]);
  const clearance = (centre[1] - (terrainSurface(terrain, x, z)?.height ?? Infinity)) * pose.scale[1];
  const spacing = Math.max(
    Math.abs(size[0] * pose.scale[0]) / (grid.columns - 1),
    Math.abs(size[1] * pose.scale[2]) / (grid.rows - 1),
  );
  const crater = craterOf(charge.chargeMass, clearance, spacing);
  const beyond = vec3.length(vec3.multiply([centre[0] - x, 0, centre[2] - z], pose.scale));
  if (!crater || beyond >= crater.radius * craterExtent) return;
  const offsets = context.resource(excavation)?.offsetsOf(id, grid) as TiledGrid;
  dig(offsets, terrain, pose, centre, crater);
  unearth(context, terrain, { ...terrain, dug: offsets.capture() }, pose);
}

/** Digs terrain where an explosion with `crater` has gone off in this tick. */
export const craters = defineSystem<Component>({
  name: 'craters',
  run(context) {
    for (const detonation of detonations(context))
      if (detonation.charge.crater) for (const { id } of solidsOf(context).terrains) excavate(context, id, detonation);
  },
});
