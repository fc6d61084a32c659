import { type Component, type Reader, readSnapshot, type Snapshot } from 'reprise';
import type { Editor } from '../editing/editor.ts';
import { element, setText } from '../page.ts';
import { labelOf } from './entities.ts';
import { EntityList } from './entity-list.ts';
import { entityRows, type OpenEffect } from './entity-rows.ts';
import { Rows } from './rows.ts';

/** Milliseconds between refreshes while the picture keeps changing, so that numbers can be read. */
const refreshInterval = 150;

/** The list of entities, and the fields of the one that was chosen last. */
export class Inspector {
  readonly #panel = element('inspector');
  readonly #list = new EntityList(() => this.#invalidate());
  readonly #rows = new Rows(element('entity-fields'));
  #shown: { editor?: Editor; state?: string; snapshot?: Snapshot; time: number } = { time: 0 };

  constructor(private readonly openEffect: OpenEffect) {
    // Touching a field pauses playback, since a value cannot be edited while it changes.
    for (const type of ['focusin', 'pointerdown'])
      element('entity-fields').addEventListener(type, ({ target }) => {
        const playhead = this.#shown.editor?.scene.playhead;
        if (playhead?.direction && (target as Element).closest('[data-field]')) playhead.direction = 0;
      });
  }

  /** Call on every animation frame in which nothing is being typed. */
  refresh(editor: Editor): void {
    const [shown, time, { snapshot }] = [this.#shown, performance.now(), editor.scene];
    const state = `${[editor.version, editor.isAtTime, editor.selected]}`;
    const isCurrent = snapshot === shown.snapshot || time - shown.time < refreshInterval;
    // An edit that is on its way would make a field show its old value again.
    if (this.#panel.hidden || editor.isBusy || (editor === shown.editor && state === shown.state && isCurrent)) return;
    this.#shown = { editor, state, snapshot, time };
    const reader = readSnapshot<Component>(snapshot);
    this.#list.show(editor, reader);
    this.#showChosen(editor, reader);
  }

  focusName(editor: Editor): void {
    this.refresh(editor);
    this.#rows.focus('name');
  }

  #invalidate(): void {
    this.#shown.state = undefined;
  }

  #showChosen(editor: Editor, reader: Reader<Component>): void {
    const { level, selected, isAtTime } = editor;
    const id = selected.at(-1) ?? 0;
    const item = level?.item(id);
    const isAlive = id > 0 && reader.has(id);
    const exists = isAlive || item !== undefined;
    element('entity').hidden = !exists;
    element('no-entity').hidden = exists;
    setText(
      element('no-entity'),
      id ? `Entity ${id} does not exist at this time.` : 'Choose one, or Alt-click it in the picture.',
    );
    if (!exists) return;
    const notes = [
      selected.length > 1 && `one of ${selected.length} chosen`,
      id > 0 && !isAlive && 'not there at this time',
      level && !item && 'made by the simulation',
    ].filter(Boolean);
    const when =
      id < 0 ? 'On the timeline' : isAlive && (isAtTime || !item) ? `At ${reader.time.toFixed(2)} s` : 'From its birth';
    setText(element('entity-name'), labelOf(reader, id, level));
    setText(element('entity-id'), [when, ...notes].join(', '));
    this.#rows.show(entityRows(editor, reader, id, this.openEffect));
  }
}
