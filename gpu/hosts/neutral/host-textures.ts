import { RepriseError, refuseValue } from '../../../engine/error.ts';
import { type Viewport, viewportIn } from '../../core/viewport.ts';
import type { HostFrame } from './types.ts';

/** Formats that a shader reads and writes as linear colour. Plain 8-bit ones are taken to hold linear values. */
const colorFormats = /^(rgba(16|32)float|rg11b10ufloat|rgb10a2unorm|(rgba|bgra)8unorm(-srgb)?)$/;

/** This leaves room for one cell. */
const leastVeilSide = 4;

type Usage = 'TEXTURE_BINDING' | 'RENDER_ATTACHMENT' | 'STORAGE_BINDING';

export function checkTexture(
  path: readonly string[],
  texture: GPUTexture | undefined,
  formats: RegExp,
  wanted: string,
  usages: readonly Usage[],
): asserts texture is GPUTexture {
  if (typeof texture?.createView !== 'function') throw refuseValue(path, texture, 'a GPUTexture, not a view of one');
  if (!formats.test(texture.format)) throw refuseValue([...path, 'format'], texture.format, wanted);
  const missing = usages.find((usage) => !(texture.usage & GPUTextureUsage[usage]));
  if (missing) throw new RepriseError(`${path.join('.')} was created without GPUTextureUsage.${missing}`, { path });
}

function checkAttachment(
  name: 'color' | 'depth' | 'resolveTarget',
  host: HostFrame,
  formats: RegExp,
  wanted: string,
  usages: readonly Usage[],
): void {
  const texture = host[name];
  checkTexture([name], texture, formats, wanted, usages);
  const [own, color] = [texture, host.color].map(({ width, height }) => `${width} × ${height}`);
  if (own !== color) throw new RepriseError(`${name} is ${own} pixels, and color is ${color}`, { path: [name] });
  if (texture.depthOrArrayLayers !== 1)
    throw refuseValue([name, 'depthOrArrayLayers'], texture.depthOrArrayLayers, '1');
}

/** Refuses textures that cannot be drawn into, before WebGPU would, and gives the part of them to draw in. */
export function checkTextures(host: HostFrame): Viewport {
  if (!host) throw refuseValue(['frame'], host, 'an object with color, depth, viewMatrix and projectionMatrix');
  const [read, drawn] = ['TEXTURE_BINDING', 'RENDER_ATTACHMENT'] as const;
  checkAttachment('color', host, colorFormats, 'a colour format, such as "rgba16float"', [read, drawn]);
  checkAttachment('depth', host, /^depth/, 'a depth format', host.writeDepth || host.veil ? [read, drawn] : [read]);
  const { color, depth, resolveTarget, viewport, veil } = host;
  if (depth.sampleCount !== color.sampleCount)
    throw refuseValue(['depth', 'sampleCount'], depth.sampleCount, `${color.sampleCount}, as that of color is`);
  if (resolveTarget) {
    checkAttachment('resolveTarget', host, new RegExp(`^${color.format}$`), 'that of color', [drawn]);
    if (color.sampleCount === 1 || resolveTarget.sampleCount !== 1)
      throw new RepriseError('resolveTarget must have one sample a pixel, and color more', { path: ['resolveTarget'] });
  }
  if (veil !== undefined) {
    checkTexture(['veil'], veil, /^rgba32uint$/, '"rgba32uint"', [read, 'STORAGE_BINDING']);
    if (Math.min(veil.width, veil.height) < leastVeilSide)
      throw new RepriseError(`veil is ${veil.width} × ${veil.height} texels, and needs ${leastVeilSide} a side`, {
        path: ['veil'],
      });
  }
  return viewportIn(color, viewport);
}
