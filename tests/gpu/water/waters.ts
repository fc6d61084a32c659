import { cameraRay } from 'reprise/gpu';
import { pixel, placesWhere } from '../pictures.ts';

export const absorption = [0.45, 0.07, 0.035];
export const calm = (more) => ({
  water: { rippleStrength: 0, scattering: [0, 0, 0], absorption, causticStrength: 0, shorelineFoamDepth: 0, ...more },
});
export const clear = (more) => calm({ absorption: [0, 0, 0], ...more });
export const ocean = { water: { preset: 'ocean' } };
export const above = { position: [0, 6, 0], target: [0, 0, 0], orthoHeight: 8 };

/** Fresnel's equations for unpolarised light that goes from air into water. */
export function reflectance(degrees) {
  const incident = (degrees * Math.PI) / 180;
  const bent = Math.asin(Math.sin(incident) / 1.333);
  return (
    ((Math.sin(incident - bent) / Math.sin(incident + bent)) ** 2 +
      (Math.tan(incident - bent) / Math.tan(incident + bent)) ** 2) /
    2
  );
}

/** The points of the world that a depth picture shows, within `furthest` metres. */
export function pointsOf(depths, camera, furthest) {
  const { direction: forward } = cameraRay(camera, 2, 2, 1, 1);
  return placesWhere(depths, (metres) => metres < furthest).map(([x, y]) => {
    const { origin, direction } = cameraRay(camera, depths.width, depths.height, x + 0.5, y + 0.5);
    const along = pixel(depths, x, y) / direction.reduce((total, part, axis) => total + part * forward[axis], 0);
    return origin.map((part, axis) => part + direction[axis] * along);
  });
}
