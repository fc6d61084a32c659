import { RepriseError } from 'reprise';
import { createEffectsRenderer } from 'reprise/gpu';
import { beforeEach, describe, expect, test } from 'vitest';
import { mat4d } from 'wgpu-matrix';
import { still } from '../pictures.ts';
import { device } from './device.ts';
import { black, effects, gray, initial, plain, resetSettings } from './guest.ts';

beforeEach(resetSettings);

describe('bad input', () => {
  const { TEXTURE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
  const texture = (format, more) =>
    device.createTexture({ size: plain.size, format, usage: TEXTURE_BINDING | RENDER_ATTACHMENT, ...more });
  const good = { ...plain, color: texture('rgba16float'), depth: texture('depth24plus') };

  test.each([
    [{ color: good.color.createView() }, /color is .*a GPUTexture, not a view/],
    [{ color: good.depth }, /color.format is "depth24plus"/],
    [{ depth: undefined }, /depth is missing/],
    [{ depth: texture('depth24plus', { usage: RENDER_ATTACHMENT }) }, /depth was created without .*TEXTURE_BINDING/],
    [{ depth: texture('depth24plus', { size: [8, 8] }) }, /depth is 8 × 8 pixels, and color is 72 × 48/],
    [{ depth: texture('depth24plus', { sampleCount: 4 }) }, /depth.sampleCount is 4; it must be 1/],
    [{ resolveTarget: texture('rgba16float') }, /resolveTarget must have one sample/],
    [{ viewport: { x: 70, y: 0, width: 9, height: 9 } }, /viewport.width is 9/],
    [{ viewMatrix: [1, 2, 3] }, /viewMatrix is .*16 finite numbers/],
    [{ viewMatrix: mat4d.transpose(plain.viewMatrix) }, /viewMatrix must only turn and move/],
    [{ viewMatrix: mat4d.scaling([2, 2, 2]) }, /viewMatrix must only turn and move/],
    [{ projectionMatrix: mat4d.transpose(plain.projectionMatrix) }, /projectionMatrix must be a right-handed/],
    [{ projectionMatrix: mat4d.scale(plain.projectionMatrix, [1, 1, -1]) }, /projectionMatrix must be a right-handed/],
    [{ projectionMatrix: mat4d.frustum(9, 9.015, 0, 0.01, 0.1, 500) }, /so far off centre/],
    [{ light: { sun: { direction: black } } }, /light.sun.direction/],
    [{ light: { ambient: gray } }, /light.ambient is .*such as/],
    [{ light: { sky: { panorama: { width: 4, height: 2, data: new Float32Array(8) } } } }, /light.sky.panorama/],
    [{ handedness: 'left' }, /must be a left-handed .* For a right-handed one, set handedness/],
    [{ depthRange: [-1, 1] }, /depthRange is .*"minus-one-to-one"/],
    [{ yDirection: -1 }, /yDirection is -1/],
    [{ veil: good.color }, /veil.format is "rgba16float"/],
    [{ veil: texture('rgba32uint') }, /veil was created without .*STORAGE_BINDING/],
    [{ sunShadow: { map: good.color } }, /sunShadow.map.format/],
    [{ sunShadow: { map: good.depth, cascades: [] } }, /sunShadow.cascades is .*1 to 4/],
    [{ sunShadow: { map: good.depth, cascades: [{ matrix: plain.projectionMatrix }] } }, /must be orthographic/],
    [{ sunShadow: { map: good.depth, cascades: [{ matrix: plain.viewMatrix, layer: 1 }] } }, /layer is 1/],
    [{ appliedLights: -1 }, /appliedLights is -1/],
  ])('is refused, by name: %#', (changes, message) => {
    const render = () => effects.render(still([]), { ...good, ...changes });
    expect(render).toThrow(RepriseError);
    expect(render).toThrow(message);
    expect(() => effects.render(still([]), good)).not.toThrow();
  });

  test("includes settings that are the host's, and a missing device", async () => {
    expect(() => effects.configure({ sparks: false, exposure: 2 })).toThrow(/settings.exposure has no effect here/);
    expect(effects.settings).toEqual(initial);
    await expect(createEffectsRenderer({})).rejects.toThrow(/device is missing/);
  });
});
