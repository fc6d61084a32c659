import type { Reply, Request, Requests, Share } from '../protocol.ts';
import { loadGame } from './game.ts';
import { openSource } from './opening.ts';
import { save } from './saving.ts';
import { Session } from './session.ts';

/** Milliseconds of simulation between two reports to the page. */
const slice = 30;
/** Milliseconds without a request, after which the worker counts as idle. */
const lull = 200;

type Handlers = {
  [Method in keyof Requests]: (
    ...parameters: Parameters<Requests[Method]>
  ) => ReturnType<Requests[Method]> | Promise<ReturnType<Requests[Method]>>;
};

/** Makes the worker's end of the channel. It takes one request at a time, of which the first is `open`. */
export function answerRequests(post: (message: Reply | Share) => void, game = loadGame): (request: Request) => void {
  let session: Session;
  let last: Promise<unknown> = Promise.resolve();
  const handlers: Handlers = {
    async open(source, aspect) {
      session = new Session(await openSource(source, await game()));
      return session.describe(aspect);
    },
    reach(tick) {
      const deadline = performance.now() + slice;
      return session.reach(tick, () => performance.now() < deadline);
    },
    change: (tick, change) => session.change(tick, change),
    undo: () => session.undo(),
    save: (kind) => save(session, kind, (share) => post({ share })),
  };
  let idle: ReturnType<typeof setTimeout> | undefined;
  const prepare = (): void => {
    if (session && !session.prepare()) idle = setTimeout(prepare);
  };
  return ({ method, parameters }) => {
    clearTimeout(idle);
    const answered = last
      .then(async () => post({ result: await Reflect.apply(handlers[method], undefined, parameters) }))
      .catch((error) => post({ error: error instanceof Error ? error.message : String(error) }))
      .then(() => {
        if (last === answered) idle = setTimeout(prepare, lull);
      });
    last = answered;
  };
}
