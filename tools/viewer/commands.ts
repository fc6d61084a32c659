import { pickFiles } from './dropping.ts';
import { addEffect, addFromPalette, duplicateSelected, keepViewAsCamera, stepSelected } from './edit-commands.ts';
import type { Command, Commands } from './keyboard.ts';
import { writeLink } from './link.ts';
import type { LiveScene } from './live-scene.ts';
import type { Orbit } from './orbit.ts';
import { element, showHint, showMessage, togglePanel } from './page.ts';
import type { Playhead } from './playhead.ts';
import { type SaveKind, save } from './saving.ts';
import type { OpenScene, Viewer } from './viewer.ts';
import { cameraNames } from './viewpoint.ts';

/** How far one key press moves the camera, as a fraction of the picture's height. */
const keyStep = 0.03;

/** Everything that a key or a button does. */
export function commandsOf(viewer: Viewer): Commands {
  const { actionBar, inspector, effectPanel, flight } = viewer;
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
    always(keys, help, (isShifted, key) => {
      if (flight.isOn) flight.hold(key, isShifted);
      else if (viewer.orbit) run(viewer.orbit, key === keys[0] ? keyStep : -keyStep, isShifted);
    });
  const saving = (keys: string, help: string, kind: SaveKind): Command =>
    inScene(keys, help, (open) => save(kind, viewer, open));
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
      'whole-loop': inTime('', 'Loop the whole timeline', (playhead) => Object.assign(playhead, { range: undefined })),
      'type-time': inScene('/', 'Type a time', () => element('time').focus()),
      'to-events': inScene(';', 'Go to the events; ↑ ↓ choose one, ← → move it', () =>
        document.querySelector<HTMLElement>('#events [tabindex="0"]')?.focus(),
      ),
      ...panel('T', 'tracks', 'The loop, and a track for each kind of event'),
    },
    Camera: {
      turn: move('A D', 'Orbit sideways; with Shift, pan', (orbit, by, pans) => orbit[pans ? 'pan' : 'rotate'](by, 0)),
      tilt: move('W S', 'Orbit up or down; with Shift, pan', (orbit, by, pans) =>
        orbit[pans ? 'pan' : 'rotate'](0, by),
      ),
      zoom: move('Q E', 'Zoom out or in', (orbit, by) => orbit.zoom(Math.exp(4 * by))),
      fly: always('V', 'Fly: W A S D Q E move, and turn with Shift', () => {
        flight.isOn = !flight.isOn;
        element('fly').ariaPressed = `${flight.isOn}`;
        if (flight.isOn)
          showHint('W A S D fly, Q and E go down and up, and a drag looks round. V goes back to orbiting.');
      }),
      'keep-view': inScene('B', 'Keep the view as a camera', keepViewAsCamera),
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
      ...tool('5', 'inspect', 'Choose and inspect an entity'),
      ...tool('6', 'move', 'Move it'),
      ...tool('7', 'turn', 'Turn it'),
      ...tool('8', 'scale', 'Scale it'),
      use: always('Enter', 'Use the tool in the middle of the picture', () => viewer.useTool([0.5, 0.5])),
    },
    Editing: {
      add: inScene('N', 'Add to the scene', (open) => addFromPalette(viewer, open)),
      step: always(
        'X Y Z',
        'Move, turn or scale by a step; Shift goes back',
        (isShifted, key) =>
          viewer.current && stepSelected(viewer, viewer.current, 'XYZ'.indexOf(key) as 0 | 1 | 2, isShifted ? -1 : 1),
      ),
      duplicate: inScene('Ctrl+D', 'Duplicate what is chosen', duplicateSelected),
      rename: inScene('F2', 'Rename it', ({ editor }) => {
        togglePanel('inspector', true);
        inspector.focusName(editor);
      }),
      'remove-entity': inScene('Delete ⌫', 'Delete it', ({ editor }) => editor.removeSelected()),
      'edit-mode': inScene('M', 'Edit from birth, or at the playhead', ({ editor }) => {
        editor.isAtTime = !editor.isAtTime;
      }),
      deselect: inScene('Esc', 'End a drag; choose nothing; close a message', ({ editor }) => {
        if (!viewer.gizmo.cancel()) editor.selected = [];
        showMessage();
      }),
      'close-message': always('', 'Close this message', () => showMessage()),
      undo: inScene('Ctrl+Z', 'Undo the last edit', ({ editor }) => editor.moveInUndoStack('undo')),
      redo: inScene('Ctrl+Shift+Z Ctrl+Y', 'Redo it', ({ editor }) => editor.moveInUndoStack('redo')),
      'add-effect': inScene('', 'Add a new effect, a copy of a preset, or a file', (open) => addEffect(viewer, open)),
      'loop-effect': inScene('', 'Play this effect over and over', ({ effects }) => effects.loop()),
      'add-layer': always('', 'Add a layer', () => effectPanel.addLayer('layer')),
      'add-child': always('', "Add a layer that the chosen one's particles emit", () => effectPanel.addLayer('child')),
      'copy-layer': always('', 'Duplicate the chosen layer', () => effectPanel.addLayer('copy')),
      'remove-layer': always('', 'Delete the chosen layer', () => effectPanel.removeLayer()),
    },
    'Files and panels': {
      'new-scene': always('', 'Start an empty scene', () => viewer.startScene()),
      open: always('Ctrl+O', 'Open a scene, a replay, an effect or a model', async () =>
        viewer.takeFiles(await pickFiles()),
      ),
      'save-usual': saving('Ctrl+S', 'Save', 'usual'),
      'save-scene': saving('', 'Download the scene file', 'json'),
      'save-archive': saving('', 'Download it with the files that it names', 'zip'),
      'save-replay': saving('', 'Download a replay', 'replay'),
      'save-effect': saving('', 'Download this effect as an .effect.json', 'effect'),
      'save-video': saving('', 'Film the loop, or the whole timeline', 'video'),
      'save-still': saving('P', 'Save the picture', 'still'),
      'copy-link': inScene('U', 'Copy a link to this time and view', async ({ source, editor }) => {
        if (source.files)
          return showHint('A link can name only a scene that the server has. Give this one to `reprise view`.');
        await navigator.clipboard.writeText(new URL(writeLink(viewer.link), location.href).href);
        showHint(`Link copied.${editor.hasUnsavedChanges ? ' It does not hold your edits until they are saved.' : ''}`);
      }),
      ...panel('I', 'inspector', 'Entities'),
      ...panel('9', 'effects', 'Effects'),
      ...panel('G', 'settings', 'Picture settings'),
      'show-help': always('? H', 'Help', () => element('help').togglePopover()),
    },
  };
}
