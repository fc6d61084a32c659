import type { Reply, Request, Requests, Share } from './protocol.ts';

/** What `Remote` needs of a worker. */
export type Channel = Pick<Worker, 'postMessage' | 'addEventListener' | 'terminate'>;

/** The page's end of the channel to one world. Each has a worker to itself, so closing it frees all that it holds. */
export class Remote {
  onShare: ((share: number) => void) | undefined;
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #ended: Reply | undefined;

  constructor(private readonly worker: Channel = new Worker('worker.js', { type: 'module' })) {
    worker.addEventListener('message', ({ data }: MessageEvent<Reply | Share>) =>
      'share' in data ? this.onShare?.(data.share) : this.#waiting.shift()?.(data),
    );
    worker.addEventListener('error', ({ message }) =>
      this.close(message ?? 'The simulation did not start. Is `reprise view` still running?'),
    );
  }

  async ask<Method extends keyof Requests>(
    method: Method,
    ...parameters: Parameters<Requests[Method]>
  ): Promise<ReturnType<Requests[Method]>> {
    if (!this.#ended) this.worker.postMessage({ method, parameters } satisfies Request);
    const reply = this.#ended ?? (await new Promise<Reply>((resolve) => this.#waiting.push(resolve)));
    if ('error' in reply) throw new Error(reply.error);
    return reply.result as ReturnType<Requests[Method]>;
  }

  close(reason = 'The scene has been closed'): void {
    this.worker.terminate();
    this.#ended ??= { error: reason };
    for (const resolve of this.#waiting.splice(0)) resolve(this.#ended);
  }
}
