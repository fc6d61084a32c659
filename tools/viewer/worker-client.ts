import type { Reply, Request, Requests, SaveProgress } from './protocol.ts';

/** The part of a worker that the client uses. */
export type Channel = Pick<Worker, 'postMessage' | 'addEventListener' | 'terminate'>;

/** The page's end of the channel to one world. Each has a worker to itself, so closing it frees all that it holds. */
export class WorkerClient {
  onSaveProgress: ((fraction: number) => void) | undefined;
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #hasReplied = false;
  /** The reply to every request once the worker has been closed. */
  #closedReply: Reply | undefined;

  constructor(private readonly worker: Channel = new Worker('worker.js', { type: 'module' })) {
    const receive = (reply: Reply): void => {
      this.#hasReplied = true;
      this.#waiting.shift()?.(reply);
    };
    worker.addEventListener('message', ({ data }: MessageEvent<Reply | SaveProgress>) =>
      'fraction' in data ? this.onSaveProgress?.(data.fraction) : receive(data),
    );
    worker.addEventListener('messageerror', () => receive({ error: "The simulation's reply could not be read" }));
    worker.addEventListener('error', ({ message }) => {
      // A worker survives an uncaught error, such as one in a game's timer, and it holds the user's changes.
      if (!this.#hasReplied) this.close(message ?? 'The simulation did not start. Is `reprise view` still running?');
    });
  }

  async ask<Method extends keyof Requests>(
    method: Method,
    ...parameters: Parameters<Requests[Method]>
  ): Promise<ReturnType<Requests[Method]>> {
    if (!this.#closedReply) this.worker.postMessage({ method, parameters } satisfies Request);
    const reply = this.#closedReply ?? (await new Promise<Reply>((resolve) => this.#waiting.push(resolve)));
    if ('error' in reply) throw new Error(reply.error);
    return reply.result as ReturnType<Requests[Method]>;
  }

  close(reason = 'The scene has been closed'): void {
    this.worker.terminate();
    this.#closedReply ??= { error: reason };
    for (const resolve of this.#waiting.splice(0)) resolve(this.#closedReply);
  }
}
