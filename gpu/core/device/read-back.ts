const rowAlignment = 256;

/** Encodes a copy of a texture. Call the result after the copy is submitted, for the rows without their padding. */
export function readTexture(
  device: GPUDevice,
  encoder: GPUCommandEncoder,
  texture: GPUTexture,
  bytesPerTexel: number,
): () => Promise<ArrayBuffer> {
  const { width, height } = texture;
  const row = width * bytesPerTexel;
  const bytesPerRow = Math.ceil(row / rowAlignment) * rowAlignment;
  // A large picture comes in bands, since a buffer's size is limited.
  const band = Math.floor(device.limits.maxBufferSize / 4 / bytesPerRow);
  const buffers = Array.from({ length: Math.ceil(height / band) }, (_, index) => {
    const rows = Math.min(band, height - index * band);
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ label: 'capture', size: bytesPerRow * rows, usage });
    encoder.copyTextureToBuffer({ texture, origin: [0, index * band] }, { buffer, bytesPerRow }, [width, rows]);
    return buffer;
  });
  return async () => {
    const bytes = new Uint8Array(row * height);
    for (const [index, buffer] of buffers.entries()) {
      await buffer.mapAsync(GPUMapMode.READ);
      const padded = new Uint8Array(buffer.getMappedRange());
      for (let y = 0; y * bytesPerRow < padded.length; y++)
        bytes.set(padded.subarray(y * bytesPerRow, y * bytesPerRow + row), (index * band + y) * row);
      buffer.destroy();
    }
    return bytes.buffer;
  };
}
