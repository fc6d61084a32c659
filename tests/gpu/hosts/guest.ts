import { createEffectsRenderer } from 'reprise/gpu';
import { mat4d } from 'wgpu-matrix';
import { at, still } from '../pictures.ts';
import { device } from './device.ts';
import { drawHosted, lookAt } from './host.ts';

export const effects = await createEffectsRenderer({ device, shadowResolution: 256, waterSkyCaptureResolution: 32 });
export const initial = effects.settings;
export const resetSettings = () => effects.configure(initial);

export const [black, gray] = [
  [0, 0, 0],
  [0.4, 0.4, 0.4],
];
export const light = { sun: { direction: [0.6, 0.8, 0], intensity: 3 }, ambient: { color: [0.2, 0.25, 0.3] } };
export const plain = {
  size: [72, 48],
  viewMatrix: lookAt([2, 7, 13], [0, 1, 0]),
  projectionMatrix: mat4d.perspective(0.8, 1.5, 0.1, 500),
  light,
};
export const fromAbove = { ...plain, viewMatrix: lookAt([0, 20, 0], [0, 0, 0], [0, 0, -1]) };

/** Matt level ground of albedo 0.5, under `light`. */
export const litGround = light.ambient.color.map((sky) => 0.5 * (sky + (3 * 0.8) / Math.PI));

export const blast = (position, age, more) => at(position, { explosion: { startTime: -age, seed: 1, ...more } });
export const pond = (more) => ({
  water: {
    shape: 'ocean',
    waves: [],
    rippleStrength: 0,
    causticStrength: 0,
    shorelineFoamDepth: 0,
    absorption: black,
    scattering: black,
    ...more,
  },
});

export function draw(host, quads, subject) {
  const snapshot = Array.isArray(subject) ? still(subject) : subject;
  return drawHosted(
    device,
    host,
    quads,
    snapshot && ((textures) => effects.render(snapshot, { ...host, ...textures })),
  );
}

/** As Direct3D's `LookAtLH` and `PerspectiveOffCenterLH` are defined. */
export const leftHanded = {
  handedness: 'left',
  viewMatrix: mat4d.multiply(mat4d.scaling([-1, 1, -1]), plain.viewMatrix),
  projectionMatrix: [5 / 3, 0, 0, 0, 0, 2.5, 0, 0, -0.2, 0.1, 500 / 499.9, 1, 0, 0, -50 / 499.9, 0],
};

export const lenses = {
  'standard depth': {},
  'reversed depth': { reversed: true, projectionMatrix: mat4d.perspectiveReverseZ(0.8, 1.5, 0.1, 500) },
  'no far plane, in 32-bit floats': {
    reversed: true,
    projectionMatrix: Float32Array.from(mat4d.perspectiveReverseZ(0.8, 1.5, 0.1)),
  },
  'four samples, with stencil': { samples: 4, depthFormat: 'depth24plus-stencil8', writeDepth: true },
  'orthographic, off centre, near behind the camera': { projectionMatrix: mat4d.ortho(-6, 12, -7, 5, -50, 100) },
  'orthographic and reversed': { reversed: true, projectionMatrix: mat4d.ortho(-9, 9, -6, 6, 100, 1) },
  'off centre': { projectionMatrix: mat4d.frustum(-0.04, 0.08, -0.05, 0.03, 0.1, 500) },
  stretched: { projectionMatrix: mat4d.perspective(0.8, 1, 0.1, 500) },
  'a viewport': { size: [90, 60], viewport: { x: 15, y: 4, width: 72, height: 48 } },
  'left-handed and off centre': leftHanded,
  'left-handed, upside down, in a viewport of a storage texture': {
    ...leftHanded,
    yDirection: 'down',
    size: [90, 60],
    viewport: { x: 15, y: 4, width: 72, height: 48 },
    usage: GPUTextureUsage.STORAGE_BINDING,
  },
  'left-handed and orthographic': {
    ...leftHanded,
    projectionMatrix: mat4d.scale(mat4d.ortho(-6, 12, -7, 5, -50, 100), [1, 1, -1]),
  },
  'flipped by its matrix': { projectionMatrix: mat4d.frustum(-0.04, 0.08, 0.03, -0.05, 0.1, 500) },
  "OpenGL's depth": {
    depthRange: 'minus-one-to-one',
    projectionMatrix: [5 / 3, 0, 0, 0, 0, 2.5, 0, 0, 0, 0, -500.1 / 499.9, -1, 0, 0, -100 / 499.9, 0],
  },
  rolled: { viewMatrix: lookAt([2, 7, 13], [0, 1, 0], [1, 1, 0]) },
};
