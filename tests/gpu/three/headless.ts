import { DataUtils, WebGPURenderer } from 'three/webgpu';
import { readTexture, textureCanvas } from '../canvas.ts';

/** An `rgba16float` texture, in the form of an `'hdr'` capture. */
export async function readRadiance(device: GPUDevice, texture: GPUTexture) {
  const halves = new Uint16Array(await readTexture(device, texture, 8));
  return { width: texture.width, height: texture.height, data: Float32Array.from(halves, DataUtils.fromHalfFloat) };
}

/** A `WebGPURenderer` whose canvas is a texture, and a call that gives what that canvas shows. */
export async function headlessThree(device: GPUDevice, width: number, height: number, parameters = {}) {
  const { canvas, shown } = textureCanvas(width, height);
  const renderer = new WebGPURenderer({ device, canvas, ...parameters });
  renderer.setSize(width, height);
  await renderer.init();
  return { renderer, shown };
}
