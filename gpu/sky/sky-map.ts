import type { Image } from '../../components/image.ts';
import type { Panorama } from '../../components/sky.ts';
import type { ViewedTexture } from '../core/device/resources.ts';

const mantissaBits = 9;
const exponentBias = 15;
const largest = 65408;

/** The format of EXT_texture_shared_exponent, which holds a Radiance pixel without loss and can be filtered. */
function sharedExponent(red: number, green: number, blue: number): number {
  const brightest = Math.min(Math.max(red, green, blue), largest);
  const exponent = Math.max(Math.floor(Math.log2(brightest)) + 1, -exponentBias);
  const scale = 2 ** (mantissaBits - exponent);
  const mantissa = (value: number): number => Math.min(Math.round(value * scale), 2 ** mantissaBits - 1);
  return mantissa(red) | (mantissa(green) << 9) | (mantissa(blue) << 18) | ((exponent + exponentBias) << 27);
}

export interface SkyTexture extends ViewedTexture {
  /** Its texels times this are radiance. It is 1 unless the panorama is brighter than the format can hold. */
  readonly scale: number;
}

function packed(data: Float32Array): { texels: Uint32Array; scale: number } {
  let brightest = largest;
  for (let at = 0; at < data.length; at++) if (data[at] > brightest && data[at] < Infinity) brightest = data[at];
  const scale = 2 ** Math.ceil(Math.log2(brightest / largest));
  const texels = new Uint32Array(data.length / 4).map((_, texel) =>
    sharedExponent(data[texel * 4] / scale, data[texel * 4 + 1] / scale, data[texel * 4 + 2] / scale),
  );
  return { texels, scale };
}

/** An image is sRGB, and its white is a radiance of 1. */
export function uploadSkyMap(device: GPUDevice, { width, height, data }: Panorama | Image): SkyTexture {
  const isImage = data instanceof Uint8Array;
  const { texels, scale } = isImage ? { texels: data, scale: 1 } : packed(data);
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const format = isImage ? 'rgba8unorm-srgb' : 'rgb9e5ufloat';
  const texture = device.createTexture({ label: 'sky map', size: [width, height], format, usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: width * 4 }, [width, height]);
  return { texture, view: texture.createView({ label: 'sky map' }), scale };
}
