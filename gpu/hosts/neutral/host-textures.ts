import { RepriseError, refuseValue } from '../../../engine/error.ts';
import { type Viewport, viewportIn } from '../../core/viewport.ts';
import type { HostFrame } from './types.ts';

/** Formats that a shader reads and writes as linear colour. Plain 8-bit ones are taken to hold linear values. */
const colorFormats = /^(rgba(16|32)float|rg11b10ufloat|rgb10a2unorm|(rgba|bgra)8unorm(-srgb)?)$/;

function checkTexture(
  name: 'color' | 'depth' | 'resolveTarget',
  host: HostFrame,
  formats: RegExp,
  wanted: string,
  usages: readonly ('TEXTURE_BINDING' | 'RENDER_ATTACHMENT')[],
): void {
  const texture = host[name];
  if (typeof texture?.createView !== 'function') throw refuseValue([name], texture, 'a GPUTexture, not a view of one');
  if (!formats.test(texture.format)) throw refuseValue([name, 'format'], texture.format, wanted);
  const missing = usages.find((usage) => !(texture.usage & GPUTextureUsage[usage]));
  if (missing) throw new RepriseError(`${name} was created without GPUTextureUsage.${missing}`, { path: [name] });
  const [own, color] = [texture, host.color].map(({ width, height }) => `${width} × ${height}`);
  if (own !== color) throw new RepriseError(`${name} is ${own} pixels, and color is ${color}`, { path: [name] });
  if (texture.depthOrArrayLayers !== 1)
    throw refuseValue([name, 'depthOrArrayLayers'], texture.depthOrArrayLayers, '1');
}

/** Refuses textures that cannot be drawn into, before WebGPU would, and gives the part of them to draw in. */
export function checkTextures(host: HostFrame): Viewport {
  if (!host) throw refuseValue(['frame'], host, 'an object with color, depth, viewMatrix and projectionMatrix');
  const [read, drawn] = ['TEXTURE_BINDING', 'RENDER_ATTACHMENT'] as const;
  checkTexture('color', host, colorFormats, 'a colour format, such as "rgba16float"', [read, drawn]);
  checkTexture('depth', host, /^depth/, 'a depth format', host.writeDepth ? [read, drawn] : [read]);
  const { color, depth, resolveTarget, viewport } = host;
  if (depth.sampleCount !== color.sampleCount)
    throw refuseValue(['depth', 'sampleCount'], depth.sampleCount, `${color.sampleCount}, as that of color is`);
  if (resolveTarget) {
    checkTexture('resolveTarget', host, new RegExp(`^${color.format}$`), 'that of color', [drawn]);
    if (color.sampleCount === 1 || resolveTarget.sampleCount !== 1)
      throw new RepriseError('resolveTarget must have one sample a pixel, and color more', { path: ['resolveTarget'] });
  }
  return viewportIn(color, viewport);
}
