import {
  type Bounds,
  math,
  measureModel,
  pointToWorld,
  terrainHeights,
  type Vec3,
  type World,
  worldPose,
} from 'reprise';

const { vec3 } = math;

export function enclose(points: readonly Vec3[]): Bounds {
  return { min: points.reduce((a, b) => vec3.min(a, b)), max: points.reduce((a, b) => vec3.max(a, b)) };
}

/** Lists a box's eight corners. Each bit of a corner's index picks the minimum or the maximum on one axis. */
export function cornersOf({ min, max }: Bounds): Vec3[] {
  const ends = [min, max];
  return ends.flatMap(([x]) => ends.flatMap(([, y]) => ends.map(([, , z]): Vec3 => [x, y, z])));
}

/** The triangles of an entity's mesh, and their bounds in the world; `undefined` if it has no mesh. */
export function measureMesh(world: World, id: number): { triangles: number; bounds: Bounds } | undefined {
  const shape = world.view(id, 'shape');
  if (shape?.kind !== 'mesh' || shape.src?.type !== 'model') return undefined;
  const pose = worldPose(world, id);
  return measureModel(shape.src, (point) => pointToWorld(pose, point));
}

function localBounds(world: World, id: number): Bounds | undefined {
  const shape = world.view(id, 'shape');
  if (!shape || shape.kind === 'plane' || shape.kind === 'mesh') return undefined;
  const { kind, radius, halfHeight, size } = shape;
  if (kind === 'terrain') {
    const { heights } = terrainHeights(world, id);
    const [low, high] = [Math.min, Math.max].map((pick) => heights.reduce((a, b) => pick(a, b)));
    return { min: [-size[0] / 2, low, -size[1] / 2], max: [size[0] / 2, high, size[1] / 2] };
  }
  const halfHeights = { sphere: radius, cylinder: halfHeight, capsule: halfHeight + radius };
  const half: Vec3 = kind === 'box' ? [...shape.halfExtents] : [radius, halfHeights[kind], radius];
  return { min: vec3.scale(half, -1), max: half };
}

/** Points in the world that enclose an entity's shape. A plane, being endless, has none. */
export function shapeOutline(world: World, id: number): Vec3[] {
  const mesh = measureMesh(world, id);
  if (mesh?.triangles) return [mesh.bounds.min, mesh.bounds.max];
  const local = localBounds(world, id);
  if (!local) return [];
  const pose = worldPose(world, id);
  return cornersOf(local).map((corner) => pointToWorld(pose, corner));
}
