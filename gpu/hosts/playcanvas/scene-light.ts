import {
  type CameraComponent,
  Color,
  FOG_EXP,
  FOG_LINEAR,
  FOG_NONE,
  type FogParams,
  LIGHTTYPE_DIRECTIONAL,
  type Light,
  Mat4,
  type Scene,
  type Texture,
  Vec3,
} from 'playcanvas';
import { vec3 } from '../../../engine/math/index.ts';
import { brightestOf, type DistantLight, fogOf, scaled } from '../adapter/daylight.ts';
import type { SkyEncoding, SkySource } from '../adapter/sky-reader.ts';
import type { HostFrame, HostLight, Panorama, SunShadow } from '../neutral/types.ts';
import { gpuTextureOf, lightsOf, viewMatrixOf } from './backend.ts';

const linear = (color: Color): vec3.Vec3 => scaled(new Color().linear(color));

/** A light shines down its −Y. A white matt surface that faces it is as bright as its colour. */
function distantLightOf(light: Light): DistantLight<Light> {
  const { x, y, z } = light._node.getWorldTransform().getY();
  const [red, green, blue] = light._colorLinear;
  return { light, direction: [x, y, z], irradiance: vec3.scale([red, green, blue], Math.PI) };
}

function fogIn({ type, color, start, end, density }: FogParams): HostLight['fog'] {
  if (type === FOG_NONE) return undefined;
  if (type === FOG_LINEAR) return fogOf(linear(color), { kind: 'linear', start, end });
  return fogOf(linear(color), { kind: type === FOG_EXP ? 'exponential' : 'squared', density });
}

/** Only the shadows that are filtered by PCF keep a depth texture. */
function shadowOf(light: Light, { camera }: CameraComponent): SunShadow | undefined {
  const map = light.castShadows && light._shadowMap ? gpuTextureOf(light._shadowMap.texture) : undefined;
  if (!map?.format.startsWith('depth')) return undefined;
  const cascades = Array.from({ length: light.numShadowFaces }, (_, cascade) => {
    const { shadowCamera, shadowViewport: part } = light.getRenderData(light._shadowBounds ? null : camera, cascade);
    const view = viewMatrixOf(shadowCamera.node);
    // The map is upside down, unlike the picture.
    const matrix = new Mat4().setScale(1, -1, 1).mul(shadowCamera.projectionMatrix).mul(view).data;
    const [x, y, width, height] = [part.x, part.y, part.z, part.w].map((share) => Math.floor(share * map.width));
    return { matrix, viewport: { x, y, width, height } };
  });
  return { map, cascades };
}

/** The sharpest panorama of an environment atlas is in its upper half. */
const inAtlas = ({ x, y, z }: Vec3): number[] => [
  Math.atan2(x, z) / (2 * Math.PI) + 0.5,
  Math.acos(Math.min(Math.max(y, -1), 1)) / (2 * Math.PI),
];

/** A scene's `skybox` or its `envAtlas`, as the scene turns and scales it. */
export function skyOf(scene: Scene, texture: Texture | null): SkySource | undefined {
  if (!texture || !gpuTextureOf(texture)) return undefined;
  const turn = scene.skyboxRotation.clone();
  const turned = new Vec3();
  return {
    texture: gpuTextureOf(texture),
    encoding: texture.encoding as SkyEncoding,
    intensity: scene.physicalUnits ? scene.skyboxLuminance : scene.skyboxIntensity,
    key: `${turn}`,
    placeOf(direction) {
      turn.transformVector(turned.set(...direction), turned).x *= -1;
      return texture.cubemap ? [turned.x, turned.y, turned.z] : inAtlas(turned);
    },
  };
}

/** What lights the scene that a camera sees. An environment takes the place of the ambient colour. */
export function lightOf(
  scene: Scene,
  camera: CameraComponent,
  environment: Panorama | undefined,
  skybox: Panorama | undefined,
): Pick<HostFrame, 'light' | 'sunShadow'> {
  const lights = new Set(camera.layers.flatMap((id) => lightsOf(scene.layers.getLayerById(id))));
  const distant = [...lights].filter(({ enabled, type }) => enabled && type === LIGHTTYPE_DIRECTIONAL);
  const brightest = brightestOf(distant.map(distantLightOf));
  const sky = skybox ?? environment;
  return {
    light: {
      sun: brightest?.sun,
      ambient: environment ? { panorama: environment } : { color: linear(scene.ambientLight) },
      // A frame's picture is cleared to the colour as it stands.
      sky: sky ? { panorama: sky } : { color: scaled(camera.clearColor) },
      fog: fogIn(camera.fog ?? scene.fog),
    },
    sunShadow: brightest && shadowOf(brightest.light, camera),
  };
}
