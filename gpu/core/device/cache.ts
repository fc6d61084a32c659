/** The frames that something may go unused before it is freed. This is enough for many views to take turns. */
const defaultIdleFrames = 32;

/** Things that are made on first use, and freed when they have not been asked for in a while. */
export class FrameCache<Value> {
  readonly #entries = new Map<string, { value: Value; idleFrames: number }>();
  #hasGrown = false;

  constructor(
    private readonly free: (value: Value) => void = () => undefined,
    private readonly mostIdleFrames = defaultIdleFrames,
    /** The same, for as long as nothing new is being made. */
    private readonly mostQuietFrames = mostIdleFrames,
  ) {}

  get(key: string, make: () => Value): Value {
    let entry = this.#entries.get(key);
    if (!entry) {
      entry = { value: make(), idleFrames: 0 };
      this.#entries.set(key, entry);
      this.#hasGrown = true;
    }
    entry.idleFrames = 0;
    return entry.value;
  }

  /** Call this once for each frame, after it has been submitted. */
  endFrame(): void {
    const mostIdleFrames = this.#hasGrown ? this.mostIdleFrames : this.mostQuietFrames;
    this.#hasGrown = false;
    for (const [key, entry] of this.#entries) {
      if (entry.idleFrames++ < mostIdleFrames) continue;
      this.free(entry.value);
      this.#entries.delete(key);
    }
  }

  clear(): void {
    for (const { value } of this.#entries.values()) this.free(value);
    this.#entries.clear();
  }
}
