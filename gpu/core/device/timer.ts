const mostPasses = 128;
const bytesPerPass = 16;

/**
 * The milliseconds of each name, from the nanoseconds at which each pass began and ended. Drivers give zeros for a
 * pass that they have skipped, and their clocks can be reset, so a pass with a zero or disordered stamp is left out.
 */
export function passTimes(names: readonly string[], stamps: BigInt64Array): Record<string, number> {
  const passes: { name: string; start: bigint; end: bigint }[] = [];
  for (const [index, name] of names.entries()) {
    const [start, end] = [stamps[2 * index], stamps[2 * index + 1]];
    if (start > 0n && end >= start && start >= (passes.at(-1)?.start ?? 0n)) passes.push({ name, start, end });
  }
  const times: Record<string, number> = {};
  // A pass lasts until the next one starts, so that copies and waits between them are counted too.
  for (const [index, { name, start, end }] of passes.entries())
    times[name] = (times[name] ?? 0) + Number((passes[index + 1]?.start ?? end) - start) / 1e6;
  return times;
}

/** Times passes where the device can, and keeps the result of the last frame that has been read back. */
export class PassTimer {
  times: Readonly<Record<string, number>> = {};
  /** Settles when every frame so far has been read back. */
  reading: Promise<unknown> = Promise.resolve();
  readonly #queries: GPUQuerySet | undefined;
  readonly #resolved: GPUBuffer;
  readonly #idle: GPUBuffer[] = [];
  #names: string[] = [];

  constructor(private readonly device: GPUDevice) {
    if (device.features.has('timestamp-query'))
      this.#queries = device.createQuerySet({ label: 'pass times', type: 'timestamp', count: mostPasses * 2 });
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.#resolved = device.createBuffer({ label: 'pass times', size: mostPasses * bytesPerPass, usage });
  }

  begin(): void {
    this.#names = [];
  }

  /** Passes that share a name are added together. */
  writesFor(name: string): GPUComputePassTimestampWrites | undefined {
    if (!this.#queries || this.#names.length === mostPasses) return undefined;
    const first = (this.#names.push(name) - 1) * 2;
    return { querySet: this.#queries, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  }

  /** Ends the frame. Call the result once it has been submitted. */
  resolve(encoder: GPUCommandEncoder): () => void {
    const names = this.#names;
    if (!this.#queries || names.length === 0) return () => undefined;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const readback =
      this.#idle.pop() ?? this.device.createBuffer({ label: 'pass times read', size: this.#resolved.size, usage });
    encoder.resolveQuerySet(this.#queries, 0, names.length * 2, this.#resolved, 0);
    encoder.copyBufferToBuffer(this.#resolved, 0, readback, 0, names.length * bytesPerPass);
    return () => {
      // Mapping fails only when the device is gone, and then there is nothing to time.
      const read = this.#read(readback, names).catch(() => undefined);
      this.reading = this.reading.then(() => read);
    };
  }

  dispose(): void {
    this.#queries?.destroy();
    this.#resolved.destroy();
    // A buffer that is still being read joins the idle ones only afterwards.
    this.reading = this.reading.then(() => {
      for (const buffer of this.#idle.splice(0)) buffer.destroy();
    });
  }

  async #read(readback: GPUBuffer, names: readonly string[]): Promise<void> {
    await readback.mapAsync(GPUMapMode.READ);
    this.times = passTimes(names, new BigInt64Array(readback.getMappedRange()));
    readback.unmap();
    this.#idle.push(readback);
  }
}
