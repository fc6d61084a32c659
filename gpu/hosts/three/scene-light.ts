import {
  type AmbientLight,
  type Color,
  type DirectionalLight,
  type Fog,
  type FogExp2,
  type HemisphereLight,
  type Light,
  type LightProbe,
  type Scene,
  Vector3,
} from 'three/webgpu';
import { vec3 } from '../../../engine/math/index.ts';
import { brightestOf, type DistantLight, fogOf, scaled, sumOfHalves } from '../adapter/daylight.ts';
import type { HostLight } from '../neutral/types.ts';
import type { Panoramas } from './panoramas.ts';

/** A `SunLight` has no target, and shines towards the origin. */
function distantLightOf(light: DirectionalLight): DistantLight<DirectionalLight>[] {
  if (!light.isDirectionalLight && !('isSunLight' in light)) return [];
  const direction = new Vector3().setFromMatrixPosition(light.matrixWorld);
  if (light.target) direction.sub(new Vector3().setFromMatrixPosition(light.target.matrixWorld));
  return [{ light, direction: direction.toArray(), irradiance: scaled(light.color, light.intensity) }];
}

/** The radiance over and under the horizon that gives a light's irradiance on surfaces that face up and down. */
function halvesOf(light: Light): vec3.Vec3[] {
  const share = light.intensity / Math.PI;
  if ((light as AmbientLight).isAmbientLight) return [scaled(light.color, share), scaled(light.color, share)];
  if ((light as HemisphereLight).isHemisphereLight)
    return [scaled(light.color, share), scaled((light as HemisphereLight).groundColor, share)];
  if (!(light as LightProbe).isLightProbe) return [];
  return [1, -1].map((y) => {
    const irradiance = (light as LightProbe).sh.getIrradianceAt(new Vector3(0, y, 0), new Vector3());
    return vec3.max(vec3.scale(irradiance.toArray(), share), [0, 0, 0]);
  });
}

const fogIn = (fog: Fog | FogExp2): HostLight['fog'] =>
  fogOf(
    scaled(fog.color),
    'density' in fog ? { kind: 'squared', density: fog.density } : { kind: 'linear', start: fog.near, end: fog.far },
  );

/** What lights a scene, given its visible lights. The brightest directional light is the sun. */
export function lightOf(
  scene: Scene,
  lights: readonly Light[],
  { environment, background }: Panoramas,
): { light: HostLight; sun: DirectionalLight | undefined } {
  const brightest = brightestOf((lights as DirectionalLight[]).flatMap(distantLightOf));
  const plain = (scene.background as Color | null)?.isColor && { color: scaled(scene.background as Color) };
  const light = {
    sun: brightest?.sun,
    ambient: { ...sumOfHalves(lights.map(halvesOf)), panorama: environment },
    sky: background ? { panorama: background } : plain || undefined,
    fog: scene.fog ? fogIn(scene.fog) : undefined,
  };
  return { light, sun: brightest?.light };
}
