import { type Camera, type Entity, math, raycast, type Scene, type Vec3, type World, worldPose } from 'reprise';
import { enclose, shapeOutline } from './bounds.ts';

const { vec3 } = math;

const fov = 40;
const towardsCamera = vec3.normalize([0.45, 0.35, 1]);
/** About how far the smoke of 1 kg spreads, in metres. */
const smokeReach = 2.5;

function effectOutline({ explosion, fire }: Entity, position: readonly number[] = [0, 0, 0]): Vec3[] {
  const blast = explosion ? smokeReach * Math.cbrt(explosion.chargeMass ?? 1) * (explosion.sizeScale ?? 1) : 0;
  const reach = Math.max(blast, fire ? 2 * (fire.size ?? 1) : 0) || 1;
  const [x, y, z] = position;
  return [
    [x - reach, y, z - reach],
    [x + reach, y + 2 * reach, z + reach],
  ];
}

/** What there is to see: solids and effects, those still to come included; terrain only if there is nothing else. */
function subjects(world: World, { timeline = [], defaults }: Scene): Vec3[] {
  const shapes = world.query('shape').filter((id) => world.view(id, 'shape')?.visible);
  const isTerrain = (id: number): boolean => world.view(id, 'shape')?.kind === 'terrain';
  const points = [
    ...shapes.filter((id) => !isTerrain(id)).flatMap((id) => shapeOutline(world, id)),
    ...[...world.query('explosion'), ...world.query('fire')].flatMap((id) =>
      effectOutline(
        { explosion: world.get(id, 'explosion'), fire: world.get(id, 'fire') },
        worldPose(world, id).position,
      ),
    ),
    ...timeline
      .flatMap((entry) => ('spawn' in entry && !entry.spawn.parent ? entry.spawn : []))
      .filter(({ shape, explosion, fire }) => shape || explosion || fire)
      .flatMap(({ explosion, fire, transform }) =>
        effectOutline({ fire, explosion: explosion && { ...defaults?.explosion, ...explosion } }, transform?.position),
      ),
  ];
  return points.length ? points : shapes.flatMap((id) => shapeOutline(world, id));
}

/** A view of everything, for a scene that has no camera. `aspect` is the picture's width over its height. */
export function frameScene(world: World, scene: Scene, aspect: number): Camera {
  const points = subjects(world, scene);
  const { min, max } = enclose(points.length ? points : effectOutline({ explosion: {} }));
  const target = vec3.lerp(min, max, 0.5);
  const halfAngle = Math.atan(Math.tan((fov * Math.PI) / 360) * Math.min(aspect, 1));
  const distance = Math.max(vec3.distance(min, max) / 2, 1e-3) / Math.sin(halfAngle);
  const position = vec3.addScaled(target, towardsCamera, distance);
  const overhead = raycast(world, vec3.add(position, [0, distance, 0]), [0, -1, 0], distance);
  if (overhead) position[1] = overhead.point[1] + distance / 5;
  return { position, target, fov, near: Math.min(distance / 100, 0.05) };
}
