import { saveAs } from './downloads.ts';
import type { Command, Commands } from './keyboard.ts';
import { writeLink } from './link.ts';
import type { LiveScene } from './live-scene.ts';
import type { Orbit } from './orbit.ts';
import { element, showHint, showMessage, togglePanel } from './page.ts';
import type { Playhead } from './playhead.ts';
import type { OpenScene, Viewer } from './viewer.ts';
import { cameraNames } from './viewpoint.ts';

/** How far one key press moves the camera, as a fraction of the picture's height. */
const keyStep = 0.03;

/** Everything that a key or a button does. */
export function commandsOf(viewer: Viewer): Commands {
  const { actionBar, inspector } = viewer;
  const always = (keys: string, help: string, run: Command['run']): Command => ({
    keys: keys.split(' ').filter(Boolean),
    help,
    run,
  });
  const inScene = (keys: string, help: string, run: (open: OpenScene, isShifted: boolean) => unknown): Command =>
    always(keys, help, (isShifted) => viewer.current && run(viewer.current, isShifted));
  const inTime = (keys: string, help: string, run: (playhead: Playhead) => unknown): Command =>
    inScene(keys, help, ({ scene }) => run(scene.playhead));
  const play = (keys: string, help: string, direction: (now: number) => -1 | 0 | 1): Command =>
    inTime(keys, help, (playhead) => Object.assign(playhead, { direction: direction(playhead.direction) }));
  const jump = (keys: string, help: string, to: (scene: LiveScene, ticks: number) => number): Command =>
    inScene(keys, help, ({ scene }, isShifted) =>
      scene.playhead.stopAt(to(scene, isShifted ? scene.playhead.tickRate : 1)),
    );
  /** The first of two keys goes one way, and the second the other. */
  const move = (keys: string, help: string, run: (orbit: Orbit, amount: number, isShifted: boolean) => void): Command =>
    always(
      keys,
      help,
      (isShifted, key) => viewer.orbit && run(viewer.orbit, key === keys[0] ? keyStep : -keyStep, isShifted),
    );
  const tool = (key: string, name: string, help: string): Record<string, Command> => ({
    [`use-${name}`]: always(key, help, () => actionBar.choose(name)),
  });
  const panel = (key: string, name: string, help: string): Record<string, Command> => ({
    [`show-${name}`]: always(key, help, () => togglePanel(name)),
  });

  return {
    Time: {
      play: play('Space K', 'Play or pause', (now) => (now ? 0 : 1)),
      reverse: play('J', 'Play backwards', (now) => (now < 0 ? 0 : -1)),
      forward: play('L', 'Play forwards', () => 1),
      'step-back': jump('←', 'A tick back; with Shift, a second', ({ playhead }, ticks) => playhead.tick - ticks),
      'step-on': jump('→', 'A tick on; with Shift, a second', ({ playhead }, ticks) => playhead.tick + ticks),
      'mark-before': jump('[', 'The mark before', ({ marks, playhead }) => marks.nextFrom(playhead.tick, -1)),
      'mark-after': jump(']', 'The mark after', ({ marks, playhead }) => marks.nextFrom(playhead.tick, 1)),
      start: jump('Home', 'The start', () => 0),
      end: jump('End', 'The end', () => Infinity),
      slower: inTime('-', 'Slower', (playhead) => playhead.shiftSpeed(-1)),
      faster: inTime('+ =', 'Faster', (playhead) => playhead.shiftSpeed(1)),
      loop: inTime('O', 'Start again at the end', (playhead) => Object.assign(playhead, { loops: !playhead.loops })),
      ...panel('T', 'tracks', 'A track for each kind of event'),
    },
    Camera: {
      turn: move('A D', 'Orbit sideways; with Shift, pan', (orbit, by, pans) => orbit[pans ? 'pan' : 'rotate'](by, 0)),
      tilt: move('W S', 'Orbit up or down; with Shift, pan', (orbit, by, pans) =>
        orbit[pans ? 'pan' : 'rotate'](0, by),
      ),
      zoom: move('Q E', 'Zoom out or in', (orbit, by) => orbit.zoom(Math.exp(4 * by))),
      frame: inScene('F', 'Look at the chosen entity', () => viewer.lookAtSelected()),
      'next-camera': inScene('C', "The scene's next camera", ({ scene, viewpoint }) => {
        const names = cameraNames(scene.snapshot);
        viewpoint.reset(names[(names.indexOf(viewpoint.view.camera ?? names[0]) + 1) % names.length]);
      }),
      'reset-view': inScene('R', 'Reset the view', ({ viewpoint }) => viewpoint.reset()),
    },
    Tools: {
      ...tool('1', 'charge', 'Set off a charge'),
      ...tool('2', 'gun', 'Fire a gun'),
      ...tool('3', 'fire', 'Light a fire'),
      ...tool('4', 'crate', 'Drop a crate'),
      ...tool('5', 'inspect', 'Inspect and edit an entity'),
      use: always('Enter', 'Use the tool in the middle of the picture', () => viewer.useTool([0.5, 0.5])),
      'remove-entity': inScene('Delete ⌫', 'Remove the chosen entity', async ({ scene }) => {
        if (inspector.selected) await scene.change({ kind: 'remove', id: inspector.selected });
        inspector.select(0);
      }),
      deselect: inScene('Esc', 'Choose nothing; close a message', () => {
        inspector.select(0);
        showMessage();
      }),
      'close-message': always('', 'Close this message', () => showMessage()),
      undo: inScene('Ctrl+Z', 'Undo the last change', ({ scene }) => scene.moveInUndoStack('undo')),
      redo: inScene('Ctrl+Shift+Z Ctrl+Y', 'Redo it', ({ scene }) => scene.moveInUndoStack('redo')),
    },
    'Files and panels': {
      open: always('Ctrl+O', 'Open a scene, a replay or a model', () => element('files').click()),
      'save-replay': inScene('Ctrl+S', 'Save a replay', (open) => saveAs('replay', viewer, open)),
      'save-scene': inScene('', 'The scene file, with your changes on its timeline', (open) =>
        saveAs('json', viewer, open),
      ),
      'save-archive': inScene('', 'The same, with the files that it names', (open) => saveAs('zip', viewer, open)),
      'save-still': inScene('P', 'Save the picture', (open) => saveAs('still', viewer, open)),
      'copy-link': inScene('U', 'Copy a link to this time and view', async ({ source, scene }) => {
        if (source.files)
          return showHint('A link can name only a scene that the server has. Give this one to `reprise view`.');
        await navigator.clipboard.writeText(new URL(writeLink(viewer.link), location.href).href);
        showHint(`Link copied.${scene.edits.undoCount ? ' It does not hold your changes; a replay does.' : ''}`);
      }),
      ...panel('I', 'inspector', 'Entities'),
      ...panel('G', 'settings', 'Picture settings'),
      'show-help': always('? H', 'Help', () => element('help').togglePopover()),
    },
  };
}
