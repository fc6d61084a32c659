import { raycast } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { pixel, places } from './pictures.ts';

/** How a depth picture differs from ray casts: the pixels that either covers, and the share that are over `tolerance` apart. */
export function compareWithRays(picture, world, camera, tolerance) {
  const { width, height } = picture;
  const forward = cameraRay(camera, width, height, width / 2, height / 2).direction;
  const pairs = places(picture).map(([x, y]) => {
    const { origin, direction } = cameraRay(camera, width, height, x + 0.5, y + 0.5);
    const along = direction.reduce((total, part, axis) => total + part * forward[axis], 0);
    return [pixel(picture, x, y), (raycast(world, origin, direction, 1e5)?.distance ?? Infinity) * along];
  });
  const covered = pairs.filter((pair) => pair.some(Number.isFinite));
  const wrong = covered.filter(([drawn, cast]) => !(Math.abs(drawn - cast) <= tolerance));
  return { covered: covered.length, wrong: wrong.length / covered.length };
}
