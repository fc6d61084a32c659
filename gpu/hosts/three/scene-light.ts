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
import type { HostLight } from '../neutral/types.ts';
import type { Panoramas } from './panoramas.ts';

const scaled = ({ r, g, b }: Color, factor: number): vec3.Vec3 => vec3.max(vec3.scale([r, g, b], factor), [0, 0, 0]);

function sunOf(lights: readonly Light[]): HostLight['sun'] {
  let brightest: HostLight['sun'];
  for (const light of lights as DirectionalLight[]) {
    if (!light.isDirectionalLight) continue;
    const irradiance = scaled(light.color, light.intensity);
    const intensity = Math.max(...irradiance);
    const [from, to] = [light, light.target].map(({ matrixWorld }) => new Vector3().setFromMatrixPosition(matrixWorld));
    if (intensity <= (brightest?.intensity ?? 0) || from.equals(to)) continue;
    const color = irradiance.map((part) => part / intensity);
    brightest = { direction: from.sub(to).normalize().toArray(), color, intensity };
  }
  return brightest;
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

/** Our fog is exponential and three.js's is not, so they are made to agree where half is hidden. */
function fogOf(fog: Fog | FogExp2): HostLight['fog'] {
  const halfway = 'density' in fog ? Math.sqrt(Math.LN2) / fog.density : (fog.near + fog.far) / 2;
  return { color: scaled(fog.color, 1), density: Math.LN2 / Math.max(halfway, 0.1) };
}

/** What lights a scene, given its visible lights. The brightest directional light is the sun. */
export function lightOf(scene: Scene, lights: readonly Light[], { environment, background }: Panoramas): HostLight {
  const halves = lights.map(halvesOf);
  const [color, below] = [0, 1].map((half) =>
    halves.reduce<vec3.Vec3>((sum, own) => vec3.add(sum, own[half] ?? [0, 0, 0]), [0, 0, 0]),
  );
  const plain = (scene.background as Color | null)?.isColor && { color: scaled(scene.background as Color, 1) };
  return {
    sun: sunOf(lights),
    ambient: { color, below, panorama: environment },
    sky: background ? { panorama: background } : plain || undefined,
    fog: scene.fog ? fogOf(scene.fog) : undefined,
  };
}
