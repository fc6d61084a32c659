/** Of an uncompressed format, such as `rgba16float`. The packed ones, and depth of 24 or 32 bits, take 4. */
function texelBytes(format: GPUTextureFormat): number {
  const [, channels, bits] = /^([rgba]+)(8|16|32)[a-z-]+$/.exec(format) ?? /^(d)epth(16)/.exec(format) ?? [];
  return channels ? (channels.length * Number(bits)) / 8 : 4;
}

function textureBytes(texture: GPUTexture): number {
  const { width, height, depthOrArrayLayers: depth, dimension } = texture;
  let texels = 0;
  for (let level = 0; level < texture.mipLevelCount; level++) {
    const halved = (side: number): number => Math.max(side >> level, 1);
    texels += halved(width) * halved(height) * (dimension === '3d' ? halved(depth) : depth);
  }
  return texels * texture.sampleCount * texelBytes(texture.format);
}

/** From now on, counts a device's buffers and textures until they are destroyed. Gives the call that sums them, in MB. */
export function watchMemory(device: GPUDevice): () => number {
  const live = new Map<object, number>();
  function counted<Made extends { destroy(): void }>(made: Made, bytes: number): Made {
    const destroy = made.destroy.bind(made);
    live.set(made, bytes);
    return Object.assign(made, { destroy: () => live.delete(made) && destroy() });
  }
  const [createBuffer, createTexture] = [device.createBuffer.bind(device), device.createTexture.bind(device)];
  device.createBuffer = (descriptor) => counted(createBuffer(descriptor), descriptor.size);
  device.createTexture = (descriptor) => {
    const texture = createTexture(descriptor);
    return counted(texture, textureBytes(texture));
  };
  return () => [...live.values()].reduce((sum, bytes) => sum + bytes, 0) / 2 ** 20;
}
