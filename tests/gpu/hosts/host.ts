import { readFile } from 'node:fs/promises';
import { veilShader } from 'reprise/gpu';
import { mat4d, vec4d } from 'wgpu-matrix';
import { readTexture } from '../canvas.ts';
import { readRadiance } from '../three/headless.ts';

const code = veilShader + (await readFile(new URL('host.wgsl', import.meta.url), 'utf8'));
const signs = [-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1];

/** A rectangle of one radiance, from its centre and the vectors to the middles of two sides. */
export const quad = (center, across, along, radiance) => ({ center, across, along, radiance });
export const ground = (radiance, y = 0) => quad([0, y, 0], [60, 0, 0], [0, 0, 60], radiance);
export const wall = (z, radiance) => quad([0, 0, z], [30, 0, 0], [0, 30, 0], radiance);

export const lookAt = (position, target, up = [0, 1, 0]) => mat4d.lookAt(position, target, up);

function clipOf({ projectionMatrix, viewMatrix, yDirection, depthRange }, point) {
  const [x, y, z, w] = vec4d.transformMat4([...point, 1], mat4d.multiply(projectionMatrix, viewMatrix));
  return [x, yDirection === 'down' ? -y : y, depthRange === 'minus-one-to-one' ? (z + w) / 2 : z, w];
}

/** Where a host's matrices put a point: pixels from the top left of its texture, and stored depth. */
export function project(host, point) {
  const { x, y, width, height } = host.viewport ?? { x: 0, y: 0, width: host.size[0], height: host.size[1] };
  const [across, up, depth, w] = clipOf(host, point);
  return [x + ((1 + across / w) * width) / 2, y + ((1 - up / w) * height) / 2, depth / w];
}

/** Draws quads as a host would, lets `guest` draw over them, and then draws `host.glass`, half opaque and veiled. */
export async function drawHosted(device, host, quads, guest) {
  const { size, samples = 1, reversed, depthFormat = 'depth32float', viewport, clear = [0.2, 0.3, 0.5, 1] } = host;
  device.pushErrorScope('validation');
  const format = 'rgba16float';
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
  const color = device.createTexture({ size, format, usage: usage | (host.usage ?? 0), sampleCount: samples });
  const depth = device.createTexture({ size, format: depthFormat, usage, sampleCount: samples });
  const resolveTarget = samples > 1 ? device.createTexture({ size, format, usage }) : undefined;
  const module = device.createShaderModule({ code });
  const attributes = [0, 1].map((at) => ({ shaderLocation: at, offset: 16 * at, format: 'float32x4' }));

  function drawQuads(drawn, isGlass) {
    const corners = drawn.flatMap(({ center, across, along, radiance }) =>
      [0, 2, 4, 6, 8, 10].flatMap((at) => {
        const point = center.map((value, axis) => value + signs[at] * across[axis] + signs[at + 1] * along[axis]);
        return [...clipOf(host, point), ...radiance, 1];
      }),
    );
    const buffer = device.createBuffer({ size: 4096, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, new Float32Array(corners));
    const over = { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' };
    const targets = [{ format, blend: isGlass ? { color: over, alpha: { ...over, srcFactor: 'one' } } : undefined }];
    const pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module, buffers: [{ arrayStride: 32, attributes }] },
      fragment: { module, entryPoint: isGlass ? 'glass' : 'fill', targets },
      depthStencil: { format: depthFormat, depthWriteEnabled: !isGlass, depthCompare: reversed ? 'greater' : 'less' },
      multisample: { count: samples },
    });
    const encoder = device.createCommandEncoder();
    const loadOp = isGlass ? 'load' : 'clear';
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: color, resolveTarget, clearValue: clear, loadOp, storeOp: 'store' }],
      depthStencilAttachment: {
        view: depth,
        depthClearValue: reversed ? 0 : 1,
        depthLoadOp: loadOp,
        depthStoreOp: 'store',
        stencilReadOnly: true,
      },
    });
    if (viewport) pass.setViewport(viewport.x, viewport.y, viewport.width, viewport.height, 0, 1);
    pass.setPipeline(pipeline);
    const entries = [{ binding: 0, resource: host.veil }];
    if (isGlass) pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.setVertexBuffer(0, buffer);
    if (drawn.length > 0) pass.draw(6 * drawn.length);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  drawQuads(quads, false);
  let error;
  try {
    guest?.({ color, depth, resolveTarget });
    if (host.glass) drawQuads(host.glass, true);
  } finally {
    error = await device.popErrorScope();
  }
  if (error) throw new Error(error.message);
  const picture = await readRadiance(device, resolveTarget ?? color);
  const depths = async () => ({ ...picture, data: new Float32Array(await readTexture(device, depth, 4)) });
  return { ...picture, depths, depth };
}
