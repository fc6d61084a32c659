import { type Component, effectPresets, type PresetName, readSnapshot } from 'reprise';
import { pickFiles } from './dropping.ts';
import { Grip } from './editing/dragging.ts';
import { duplicate, keepView } from './editing/level-edits.ts';
import { type PaletteEntry, paletteOf } from './editing/palette.ts';
import { inWords, showHint, togglePanel } from './page.ts';
import { choose } from './panels/dialogs.ts';
import type { OpenScene, Viewer } from './viewer.ts';

const middle = [0.5, 0.5] as const;

/** Adds what the user chooses from the palette, on the surface in the middle of the picture. */
export async function addFromPalette(viewer: Viewer, { editor, scene }: OpenScene): Promise<void> {
  const { components } = editor.requireLevel();
  const labelOf = ({ component, variant, needsFile }: PaletteEntry): string =>
    inWords(component.name) +
    (variant ? `: ${inWords(variant).toLowerCase()}` : '') +
    (needsFile ? ', from a file…' : '');
  const options = paletteOf(components).map((value) => ({
    label: labelOf(value),
    detail: value.component.description,
    value,
  }));
  const entry = await choose('Add to the scene', options);
  if (!entry) return;
  const files = entry.needsFile ? await pickFiles() : undefined;
  if (files?.length === 0) return;
  const ray = viewer.rayAt(middle);
  if (!files || entry.fileField) await editor.addFromPalette(entry, ray, files);
  // An image that meets no surface becomes the sky.
  else await editor.importFiles(files, entry.component.name === 'sky' ? undefined : ray, false);
  togglePanel('inspector', true);
  if (entry.isEvent && !scene.playhead.direction) showHint('It starts at the playhead. Play to see it.');
}

export async function addEffect(viewer: Viewer, { editor, effects }: OpenScene): Promise<void> {
  editor.requireLevel();
  const presets = Object.entries(effectPresets).map(([value, { description }]) => ({
    label: inWords(value),
    detail: description,
    value,
  }));
  const own = [
    { label: 'A new effect', detail: 'One layer of sparks', value: 'new' },
    { label: 'From a file…', detail: 'An .effect.json, with any images that it names', value: 'file' },
  ];
  const chosen = await choose('Add an effect to edit', [...own, ...presets]);
  if (!chosen) return;
  const ray = viewer.rayAt(middle);
  if (chosen !== 'file')
    await effects.create(chosen === 'new' ? undefined : (chosen as PresetName), await editor.pointAlong(ray));
  else {
    const files = await pickFiles();
    if (files.length === 0) return;
    await editor.importFiles(files, ray, false);
    await effects.openChosen();
  }
  await effects.loop();
}

export function duplicateSelected({ editor }: OpenScene): Promise<void> {
  return editor.apply((level) => duplicate(level, editor.selected));
}

export async function keepViewAsCamera({ editor, scene, viewpoint }: OpenScene): Promise<void> {
  await editor.apply((level) => keepView(level, viewpoint.cameraAt(scene.snapshot), editor.selected.at(-1)));
  const name = editor.level?.item(editor.selected[0])?.patch.name as string;
  viewpoint.reset(name);
  showHint(`The camera "${name}" now has this view.`);
}

/** Moves, turns or scales what is chosen by one step, as the tool does; with any other tool, moves it. */
export async function stepSelected(
  { actionBar }: Viewer,
  { editor, scene }: OpenScene,
  axis: 0 | 1 | 2,
  direction: number,
): Promise<void> {
  scene.playhead.stopAt(scene.snapshot.tick);
  const grip = Grip.of(
    actionBar.dragTool ?? 'move',
    editor.selected,
    readSnapshot<Component>(scene.snapshot),
    editor.level,
  );
  if (!grip) return showHint('First choose an entity.');
  await editor.move(grip, grip.stepped(axis, direction, actionBar.snap));
}
