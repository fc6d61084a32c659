import type { SkyMap } from '../../components/sky.ts';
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

export function uploadSkyMap(device: GPUDevice, { width, height, data }: Omit<SkyMap, 'type' | 'hash'>): ViewedTexture {
  const texels = new Uint32Array(width * height).map((_, texel) =>
    sharedExponent(data[texel * 4], data[texel * 4 + 1], data[texel * 4 + 2]),
  );
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ label: 'sky map', size: [width, height], format: 'rgb9e5ufloat', usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: width * 4 }, [width, height]);
  return { texture, view: texture.createView({ label: 'sky map' }) };
}
