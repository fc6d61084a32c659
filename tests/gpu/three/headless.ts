import { DataUtils, WebGPURenderer } from 'three/webgpu';
import { readTexture as encodeRead } from '../../../gpu/core/device/read-back.ts';

/** A texture's rows, without padding. */
export async function readTexture(device: GPUDevice, texture: GPUTexture, bytesPerTexel: number): Promise<ArrayBuffer> {
  const encoder = device.createCommandEncoder();
  const read = encodeRead(device, encoder, texture, bytesPerTexel);
  device.queue.submit([encoder.finish()]);
  return read();
}

/** An `rgba16float` texture, in the form of an `'hdr'` capture. */
export async function readRadiance(device: GPUDevice, texture: GPUTexture) {
  const halves = new Uint16Array(await readTexture(device, texture, 8));
  return { width: texture.width, height: texture.height, data: Float32Array.from(halves, DataUtils.fromHalfFloat) };
}

/** A `WebGPURenderer` whose canvas is a texture, and a call that gives what that canvas shows. */
export async function headlessThree(device: GPUDevice, width: number, height: number, parameters = {}) {
  const canvas = { width, height, style: {} };
  let configuration: GPUCanvasConfiguration;
  let texture: GPUTexture | undefined;
  const context = {
    configure(given: GPUCanvasConfiguration): void {
      configuration = given;
    },
    unconfigure: () => texture?.destroy(),
    getCurrentTexture(): GPUTexture {
      if (texture?.width === canvas.width && texture.height === canvas.height) return texture;
      const { format, usage = 0 } = configuration;
      texture = device.createTexture({ label: 'canvas', size: [canvas.width, canvas.height], format, usage });
      return texture;
    },
  };
  const renderer = new WebGPURenderer({ device, canvas, context, ...parameters });
  renderer.setSize(width, height);
  await renderer.init();
  const shown = async () => ({
    width: canvas.width,
    height: canvas.height,
    data: new Uint8Array(await readTexture(device, context.getCurrentTexture(), 4)),
  });
  return { renderer, shown };
}
