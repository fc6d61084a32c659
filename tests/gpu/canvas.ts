import { readTexture as encodeRead } from '../../gpu/core/device/read-back.ts';

/** A texture's rows, without padding. */
export async function readTexture(device: GPUDevice, texture: GPUTexture, bytesPerTexel: number): Promise<ArrayBuffer> {
  const encoder = device.createCommandEncoder();
  const read = encodeRead(device, encoder, texture, bytesPerTexel);
  device.queue.submit([encoder.finish()]);
  return read();
}

/** A canvas whose picture is a texture, and a call that gives what it shows, as RGBA whatever its format. */
export function textureCanvas(width, height) {
  let configuration;
  let texture;
  const context = {
    configure(given) {
      configuration = given;
      texture = undefined;
    },
    unconfigure: () => texture?.destroy(),
    getCurrentTexture() {
      if (texture?.width === canvas.width && texture.height === canvas.height) return texture;
      const { device, format, usage = GPUTextureUsage.RENDER_ATTACHMENT } = configuration;
      const size = [canvas.width, canvas.height];
      texture = device.createTexture({ label: 'canvas', size, format, usage: usage | GPUTextureUsage.COPY_SRC });
      return texture;
    },
  };
  const canvas = { width, height, style: {}, getContext: () => context };
  async function shown() {
    const bytes = new Uint8Array(await readTexture(configuration.device, context.getCurrentTexture(), 4));
    const order = configuration.format === 'bgra8unorm' ? [2, 0, -2, 0] : [0, 0, 0, 0];
    return { width: canvas.width, height: canvas.height, data: bytes.map((_, at) => bytes[at + order[at % 4]]) };
  }
  return { canvas, shown, format: () => configuration.format };
}
