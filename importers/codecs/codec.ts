function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

interface Started<Instance> {
  readonly instance: Instance;
  /** What it has printed since its present use began. */
  readonly messages: string[];
}

/** A decoder that was compiled by Emscripten. It keeps nothing from one file to the next. */
export class Codec<Instance> {
  readonly #compiled: Promise<WebAssembly.Module>;
  /** An instance never gives memory back, so it is kept only until the next collection. */
  #idle: WeakRef<Started<Instance>> | undefined;

  constructor(
    private readonly start: (options: object) => Promise<Instance>,
    wasmBase64: string,
  ) {
    this.#compiled = WebAssembly.compile(bytesOf(wasmBase64));
  }

  /** If `work` throws, the instance is not used again, since a damaged file may have left it in any state. */
  async use<Result>(work: (instance: Instance, messages: readonly string[]) => Result): Promise<Result> {
    const started = this.#idle?.deref() ?? (await this.#instantiate());
    this.#idle = undefined;
    started.messages.length = 0;
    const result = work(started.instance, started.messages);
    this.#idle = new WeakRef(started);
    return result;
  }

  async #instantiate(): Promise<Started<Instance>> {
    const compiled = await this.#compiled;
    const messages: string[] = [];
    const print = (message: string): number => messages.push(message);
    const instance = await new Promise<Instance>((resolve, reject) => {
      const instantiateWasm = (imports: WebAssembly.Imports, receive: (made: WebAssembly.Instance) => void): object =>
        WebAssembly.instantiate(compiled, imports).then(receive).catch(reject);
      this.start({ print, printErr: print, instantiateWasm }).then(resolve, reject);
    });
    return { instance, messages };
  }
}
