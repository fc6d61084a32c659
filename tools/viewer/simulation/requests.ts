import type { OpenAccelerator } from '../../scene/stepper.ts';
import type { Reply, Request, Requests, SaveProgress } from '../protocol.ts';
import { openInWorker } from './accelerator.ts';
import { actions } from './actions.ts';
import { aimAt } from './aim.ts';
import { loadGame } from './game.ts';
import { loadSource } from './loading.ts';
import { ReplayDocument } from './replay-document.ts';
import { saveReplayAsScene, saveWholeReplay } from './replay-saving.ts';
import { ReplaySession } from './replay-session.ts';
import { SceneDocument } from './scene-document.ts';
import { SceneSession } from './scene-session.ts';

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
  let session: ReplaySession | SceneSession;
  // The page knows which it has opened, and asks each only for what it can do.
  const replay = (): ReplaySession => session as ReplaySession;
  const scene = (): SceneSession => session as SceneSession;
  let last: Promise<unknown> = Promise.resolve();
  let accelerator: ReturnType<OpenAccelerator> | undefined;
  const handlers: Handlers = {
    async open(source, aspect) {
      const openOnce: OpenAccelerator = (isHardwareOnly) => (accelerator ??= openAccelerator(isHardwareOnly));
      const file = await loadSource(source, await game());
      session = file.reopenReplay
        ? new ReplaySession(new ReplayDocument(file), openOnce)
        : new SceneSession(new SceneDocument(file), openOnce);
      return session.describe(aspect);
    },
    reach: (tick, shown) => session.reach(tick, shown, withinTimeSlice()),
    change: (tick, change, joinsLast) => replay().change(tick, change, joinsLast),
    undo: () => replay().moveInUndoStack('undo', withinTimeSlice()),
    redo: () => replay().moveInUndoStack('redo', withinTimeSlice()),
    save(kind, draft) {
      if (kind === 'replay') return saveWholeReplay(session, (fraction) => post({ fraction }));
      return draft ? scene().saver.download(draft, kind === 'zip') : saveReplayAsScene(session, kind === 'zip');
    },
    revise: (tick, draft) => scene().revise(tick, draft, withinTimeSlice),
    preview: async (tick, sets) => scene().preview(tick, sets),
    aim: async (tick, ray) => aimAt(await scene().shownAt(tick), ray),
    aimTool: async (tick, tool, size, ray) => actions[tool].sizes[size](await scene().shownAt(tick), ray),
    measureBase: (src, files) => scene().measureBase(src, files),
    readText: async (src) => scene().readText(src),
    describeEffect: (src) => scene().describeEffect(src),
    saveBack: (draft) => scene().saver.saveBack(draft),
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
