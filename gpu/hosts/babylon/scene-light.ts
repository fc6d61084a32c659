import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import type { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { Light } from '@babylonjs/core/Lights/light.js';
import type { CascadedShadowGenerator } from '@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';
import { vec3 } from '../../../engine/math/index.ts';
import { brightestOf, type DistantLight, fogOf, scaled, sumOfHalves } from '../adapter/daylight.ts';
import type { SkySource } from '../adapter/sky-reader.ts';
import type { HostFrame, HostLight, Panorama, SunShadow } from '../neutral/types.ts';
import { gpuTextureOf } from './backend.ts';

function distantLightOf(light: DirectionalLight): DistantLight<DirectionalLight> {
  const { x, y, z } = light.computeTransformedInformation() ? light.transformedDirection : light.direction;
  return { light, direction: [-x, -y, -z], irradiance: scaled(light.diffuse, light.getScaledIntensity()) };
}

/** The radiance that lights a surface as this light does, for one that faces up and for one that faces down. */
function halvesOf(light: HemisphericLight): vec3.Vec3[] {
  const [ground, sky] = [light.groundColor, light.diffuse].map((color) => scaled(color, light.getScaledIntensity()));
  const upward = light.direction.normalizeToNew().y;
  return [upward, -upward].map((cosine) => vec3.lerp(ground, sky, (1 + cosine) / 2));
}

function fogIn({ fogEnabled, fogMode, fogColor, fogStart, fogEnd, fogDensity }: Scene): HostLight['fog'] {
  if (!fogEnabled || fogMode === Scene.FOGMODE_NONE) return undefined;
  const color = scaled(fogColor.toLinearSpace());
  if (fogMode === Scene.FOGMODE_LINEAR) return fogOf(color, { kind: 'linear', start: fogStart, end: fogEnd });
  return fogOf(color, { kind: fogMode === Scene.FOGMODE_EXP ? 'exponential' : 'squared', density: fogDensity });
}

function shadowOf(light: DirectionalLight, camera: Camera): SunShadow | undefined {
  const generator = (light.getShadowGenerator(camera) ?? light.getShadowGenerator()) as CascadedShadowGenerator | null;
  const target = light.shadowEnabled && light.getScene().shadowsEnabled ? generator?.getShadowMap() : undefined;
  // A map with no casters is never drawn, and so never cleared.
  const map = target?.renderList?.length !== 0 && gpuTextureOf(target?.renderTarget?.depthStencilTexture);
  if (!generator || !map) return undefined;
  const cascades = Array.from({ length: generator.numCascades ?? 1 }, (_, layer) => {
    const matrix = generator.getCascadeTransformMatrix?.(layer) ?? generator.getTransformMatrix();
    return { matrix: matrix.m, layer };
  });
  return { map, cascades };
}

/** The scene's `environmentTexture`, if that is a cube that has loaded. */
export function skyOf(scene: Scene): SkySource | undefined {
  const sky = scene.environmentTexture;
  const texture = sky?.isCube && sky.isReady() && gpuTextureOf(sky.getInternalTexture());
  if (!texture) return undefined;
  const turn = sky.getReflectionTextureMatrix().clone();
  const signOfZ = scene.useRightHandedSystem === sky.invertZ ? 1 : -1;
  const turned = new Vector3();
  return {
    texture,
    encoding: sky.isRGBD ? 'rgbd' : sky.gammaSpace ? 'gamma' : 'linear',
    intensity: scene.environmentIntensity * scene.iblIntensity * sky.level,
    key: `${turn.m} ${signOfZ}`,
    placeOf(direction) {
      Vector3.TransformNormalFromFloatsToRef(...direction, turn, turned);
      return [turned.x, turned.y, signOfZ * turned.z];
    },
  };
}

/** What lights a scene, in the units of its PBR materials. `background` is the linear colour that it is cleared to. */
export function lightOf(
  scene: Scene,
  camera: Camera,
  panorama: Panorama | undefined,
  background: vec3.Vec3,
): Pick<HostFrame, 'light' | 'sunShadow'> {
  const ofType = (type: number): Light[] =>
    scene.lights.filter((light) => scene.lightsEnabled && light.isEnabled() && light.getTypeID() === type);
  const brightest = brightestOf((ofType(Light.LIGHTTYPEID_DIRECTIONALLIGHT) as DirectionalLight[]).map(distantLightOf));
  const halves = (ofType(Light.LIGHTTYPEID_HEMISPHERICLIGHT) as HemisphericLight[]).map(halvesOf);
  return {
    light: {
      sun: brightest?.sun,
      ambient: { ...sumOfHalves(halves), panorama },
      sky: panorama ? { panorama } : { color: background },
      fog: fogIn(scene),
    },
    sunShadow: brightest && shadowOf(brightest.light, camera),
  };
}
