import type { OpenAccelerator } from '../../scene/stepper.ts';
import type { Reply, Request, Requests, SaveProgress } from '../protocol.ts';
import { openInWorker } from './accelerator.ts';
import { loadGame } from './game.ts';
import { loadSource } from './loading.ts';
import { save } from './saving.ts';
import { Session } from './session.ts';

/** How long the worker simulates before it reports to the page, in milliseconds. */
const timeSlice = 30;
/** How long the worker goes without a request before it starts background work, in milliseconds. */
const idleDelay = 200;

type Handlers = {
  [Method in keyof Requests]: (...parameters: Parameters<Requests[Method]>) => Promise<ReturnType<Requests[Method]>>;
};

function withinTimeSlice(): () => boolean {
  const deadline = performance.now() + timeSlice;
  return () => performance.now() < deadline;
}

/** Makes the worker's end of the channel. It takes one request at a time, of which the first is `open`. */
export function createRequestHandler(
  post: (message: Reply | SaveProgress) => void,
  game = loadGame,
  openAccelerator: OpenAccelerator = openInWorker,
): (request: Request) => void {
  let session: Session;
  let last: Promise<unknown> = Promise.resolve();
  let accelerator: ReturnType<OpenAccelerator> | undefined;
  const handlers: Handlers = {
    async open(source, aspect) {
      const openOnce: OpenAccelerator = (isHardwareOnly) => (accelerator ??= openAccelerator(isHardwareOnly));
      session = new Session(await loadSource(source, await game()), openOnce);
      return session.describe(aspect);
    },
    reach: (tick, shown) => session.reach(tick, shown, withinTimeSlice()),
    change: (tick, change) => session.change(tick, change),
    undo: () => session.moveInUndoStack('undo', withinTimeSlice()),
    redo: () => session.moveInUndoStack('redo', withinTimeSlice()),
    save: (kind) => save(session, kind, (fraction) => post({ fraction })),
  };
  let idleTimer: ReturnType<typeof setTimeout> | undefined;
  const prepare = (): void => {
    if (session && !session.prepare()) idleTimer = setTimeout(prepare);
  };
  return ({ method, parameters }) => {
    clearTimeout(idleTimer);
    const answered = last
      .then(async () => post({ result: await Reflect.apply(handlers[method], undefined, parameters) }))
      .catch((error) => post({ error: error instanceof Error ? error.message : String(error) }))
      .then(() => {
        if (last === answered) idleTimer = setTimeout(prepare, idleDelay);
      });
    last = answered;
  };
}
