import type { Component, Reader } from 'reprise';
import type { Editor } from '../editing/editor.ts';
import { element, setOptions, setText } from '../page.ts';
import { allEntities, listEntities } from './entities.ts';

const maxListed = 500;

/** The list of entities, in which several can be chosen. Those that are not there at the playhead are dimmed. */
export class EntityList {
  readonly #list = element<HTMLSelectElement>('entities');
  readonly #search = element<HTMLInputElement>('entity-search');
  #editor: Editor | undefined;

  constructor(invalidate: () => void) {
    this.#search.addEventListener('input', invalidate);
    this.#list.addEventListener('change', () => {
      if (!this.#editor) return;
      const ids = Array.from(this.#list.selectedOptions, ({ value }) => Number(value));
      // The one that was chosen last is the one inspected.
      this.#editor.selected = [...new Set([...this.#editor.selected.filter((id) => ids.includes(id)), ...ids])];
    });
  }

  show(editor: Editor, reader: Reader<Component>): void {
    this.#editor = editor;
    const rows = listEntities(reader, editor.level, this.#search.value.trim().toLowerCase(), maxListed);
    const total = allEntities(reader, editor.level).length;
    const chosen = new Set(editor.selected);
    setOptions(this.#list, rows);
    for (const [index, [, id]] of rows.entries()) {
      const option = this.#list.options[index];
      if (option.selected !== chosen.has(id)) option.selected = chosen.has(id);
      option.classList.toggle('absent', !reader.has(id));
    }
    setText(element('entity-count'), rows.length < total ? `${rows.length} of ${total}` : `${total}`);
  }
}
