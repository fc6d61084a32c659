import type { Editor } from '../editing/editor.ts';
import { baseName } from '../file-kinds.ts';
import { create, element, setOptions, setText } from '../page.ts';
import type { Source } from '../protocol.ts';
import { cameraNames, type Viewpoint } from '../viewpoint.ts';

/** The small parts of the page that follow the open scene: its title, its cameras, its adjustments and the editor's state. */
export class Status {
  readonly #cameras = element<HTMLSelectElement>('camera');
  #shown: { editor?: Editor; state?: string; adjustments?: readonly string[] } = {};

  constructor(chooseCamera: (name: string) => void) {
    this.#cameras.addEventListener('change', () => chooseCamera(this.#cameras.value));
  }

  /** Call on every animation frame. */
  refresh(source: Source, editor: Editor, viewpoint: Viewpoint): void {
    const { scene, canUndo, canRedo, isAtTime, hasUnsavedChanges } = editor;
    const { playhead, adjustments } = scene;
    const title = `${hasUnsavedChanges ? '• ' : ''}${baseName(source.name)} · Reprise`;
    if (document.title !== title) document.title = title;
    element('undo').toggleAttribute('disabled', !canUndo);
    element('redo').toggleAttribute('disabled', !canRedo);
    const when = playhead.direction ? 'the playhead' : `${(playhead.tick / playhead.tickRate).toFixed(2)} s`;
    setText(element('edit-mode'), isAtTime ? `At ${when}` : 'From birth');
    element('edit-mode').classList.toggle('at-time', isAtTime);
    const state = `${[editor.version, playhead.direction || scene.isSettled]}`;
    if (editor !== this.#shown.editor || state !== this.#shown.state) this.#showCameras(editor);
    const name = viewpoint.view.camera;
    if (name && this.#cameras.value !== name) this.#cameras.value = name;
    if (adjustments !== this.#shown.adjustments) this.#showAdjustments(adjustments);
    this.#shown = { editor, state, adjustments };
  }

  #showCameras({ scene }: Editor): void {
    const names = cameraNames(scene.snapshot);
    setOptions(
      this.#cameras,
      names.map((name) => [name, name]),
    );
    this.#cameras.hidden = names.length < 2;
  }

  #showAdjustments(adjustments: readonly string[]): void {
    element('show-adjustments').hidden = adjustments.length === 0;
    setText(element('show-adjustments'), `${adjustments.length} adjusted`);
    element('adjustment-list').replaceChildren(...adjustments.map((text) => create('li', text)));
  }
}
