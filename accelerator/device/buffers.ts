import type { StructLayout } from '../../gpu/core/device/shader.ts';
import { packStructs } from '../../gpu/core/device/structs.ts';
import type { Traffic } from '../traffic.ts';
import { placeOf } from './banks.ts';
import type { Kernel } from './kernels.ts';

/** Other names by which shaders bind a buffer. `largest` is the first word of the report. */
const aliases: Readonly<Record<string, string>> = {
  stepped: 'bank0',
  inputs: 'bank1',
  demands: `bank${placeOf('demand').bank}`,
  largest: 'report',
};
const uniformNames = ['grid', 'schedule', 'flag', 'transfer'];

/** A grid's buffers, by the names that shaders give them, and each kernel's bind group. */
export class GridBuffers {
  readonly #held = new Map<string, GPUBuffer>();
  readonly #groups = new Map<Kernel, GPUBindGroup>();

  constructor(
    private readonly device: GPUDevice,
    private readonly traffic: Pick<Traffic, 'bytesSent'>,
  ) {}

  get(name: string): GPUBuffer {
    return this.#held.get(aliases[name] ?? name) as GPUBuffer;
  }

  /** Gives a buffer of at least some bytes. One that must grow loses what it held, and takes some room to spare. */
  reserve(name: string, bytes: number): GPUBuffer {
    const { device } = this;
    const known = this.#held.get(name);
    if (known && known.size >= bytes) return known;
    known?.destroy();
    const size = known ? Math.max(bytes, Math.min(2 * known.size, device.limits.maxStorageBufferBindingSize)) : bytes;
    const { MAP_READ, UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const usage = name === 'staging' ? MAP_READ : uniformNames.includes(name) ? UNIFORM : STORAGE | COPY_SRC;
    const buffer = device.createBuffer({ label: `flow ${name}`, size: Math.max(size, 8), usage: usage | COPY_DST });
    this.#held.set(name, buffer);
    if (name !== 'staging') this.#groups.clear();
    return buffer;
  }

  write(name: string, data: ArrayBufferView, offset = 0): void {
    this.traffic.bytesSent += data.byteLength;
    const buffer = this.reserve(name, offset + data.byteLength);
    if (data.byteLength) this.device.queue.writeBuffer(buffer, offset, data as ArrayBufferView<ArrayBuffer>);
  }

  writeStruct<Values>(name: string, layout: StructLayout<Values>, record: NoInfer<Values>): void {
    this.write(name, new Uint8Array(packStructs(layout, [record])));
  }

  groupFor(kernel: Kernel): GPUBindGroup {
    let group = this.#groups.get(kernel);
    if (group) return group;
    const { label, bindings, built } = kernel;
    const entries = Object.entries(bindings).map(([name, binding]) => ({
      binding,
      resource: { buffer: this.get(name) },
    }));
    group = this.device.createBindGroup({ label, layout: built?.layout as GPUBindGroupLayout, entries });
    this.#groups.set(kernel, group);
    return group;
  }

  dispose(): void {
    for (const buffer of this.#held.values()) buffer.destroy();
  }
}
