import { type Component, type Reader, readSnapshot, type Snapshot } from 'reprise';
import { Pane } from 'tweakpane';
import type { LiveScene } from '../live-scene.ts';
import { attempt, create, element, inWords, setOptions, setText, togglePanel } from '../page.ts';
import type { ComponentSpec } from '../protocol.ts';
import { fieldValues, labelOf, listEntities } from './entities.ts';
import { FieldControl } from './field-control.ts';
import { TypingWatcher } from './typing.ts';

/** Milliseconds between refreshes while the scene plays, so that numbers can be read. */
const refreshInterval = 150;
const maxListed = 500;

/** The list of entities, and the fields of the chosen one. An edit is a change at the playhead. */
export class Inspector {
  readonly typing = new TypingWatcher(element('entity-fields'));
  readonly #panel = element('inspector');
  readonly #list = element<HTMLSelectElement>('entities');
  readonly #search = element<HTMLInputElement>('entity-search');
  readonly #add = element<HTMLSelectElement>('add-component');
  readonly #pane = new Pane({ container: element('entity-fields') });
  /** The controls, keyed by `component.field`. */
  readonly #controls = new Map<string, FieldControl>();
  readonly #folded = new Set<string>();
  #scene: LiveScene | undefined;
  #selected = 0;
  /** The entity that the controls were built for, with its components and which fields they have values for. */
  #layout = '';
  #shown: { snapshot?: Snapshot; time: number } = { time: 0 };

  constructor() {
    this.#list.addEventListener('change', () => this.select(Number(this.#list.value)));
    this.#search.addEventListener('input', () => this.#invalidate());
    this.#add.addEventListener('change', () => attempt(() => this.#addComponent(this.#add.value)));
    // Touching a field pauses playback, since a value cannot be edited while it changes.
    for (const type of ['focusin', 'pointerdown'])
      element('entity-fields').addEventListener(type, ({ target }) => {
        if (this.#scene && (target as Element).closest('[data-field]')) this.#scene.playhead.direction = 0;
      });
  }

  /** The id of the selected entity, or 0 if there is none. */
  get selected(): number {
    return this.#selected;
  }

  attach(scene: LiveScene, selected = 0): void {
    this.#scene = scene;
    this.#selected = selected;
    this.#layout = '';
    this.#invalidate();
  }

  select(id: number): void {
    this.#selected = id;
    if (id) togglePanel('inspector', true);
    this.#invalidate();
  }

  /** Call on every animation frame. */
  refresh(): void {
    const [scene, id, time] = [this.#scene, this.#selected, performance.now()];
    if (!scene || this.#panel.hidden || scene.snapshot === this.#shown.snapshot) return;
    // Showing new values would overwrite what is being typed.
    if (this.typing.isTyping) return;
    if (scene.playhead.direction && time - this.#shown.time < refreshInterval) return;
    this.#shown = { snapshot: scene.snapshot, time };
    const reader = readSnapshot<Component>(scene.snapshot);
    const rows = listEntities(reader, this.#search.value.trim().toLowerCase(), maxListed);
    const total = reader.query().length;
    setOptions(this.#list, rows);
    if (this.#list.value !== `${id}`) this.#list.value = `${id}`;
    setText(element('entity-count'), rows.length < total ? `${rows.length} of ${total}` : `${total}`);
    const exists = reader.has(id);
    element('entity').hidden = !exists;
    element('no-entity').hidden = exists;
    setText(
      element('no-entity'),
      id ? `Entity ${id} does not exist at this time.` : 'Choose one, or Alt-click it in the picture.',
    );
    if (exists) this.#showEntity(reader, scene.opened.components);
  }

  #invalidate(): void {
    this.#shown = { time: -Infinity };
  }

  #showEntity(reader: Reader<Component>, all: readonly ComponentSpec[]): void {
    const id = this.#selected;
    const parent = reader.parentOf(id);
    setText(element('entity-name'), labelOf(reader, id));
    setText(element('entity-id'), `id ${id}${parent ? `, in ${labelOf(reader, parent)}` : ''}`);
    const present = all.filter(({ name }) => reader.has(id, name));
    const values = present.map(({ name, fields }) => fieldValues(reader, id, name, fields));
    const given = values.map((fields) => Object.values(fields).map((value) => value === undefined));
    const layout = JSON.stringify([id, present.map(({ name }) => name), given]);
    if (layout !== this.#layout) {
      this.#layout = layout;
      for (const folder of this.#pane.children) folder.dispose();
      this.#controls.clear();
      for (const [index, component] of present.entries()) this.#addFolder(component, values[index]);
      const absent = all.flatMap((one): [string, string][] =>
        present.includes(one) ? [] : [[inWords(one.name), one.name]],
      );
      setOptions(this.#add, [['Add a component…', ''], ...absent]);
    }
    for (const [index, { name }] of present.entries())
      for (const [key, value] of Object.entries(values[index])) this.#controls.get(`${name}.${key}`)?.show(value);
  }

  #addFolder({ name, description, fields }: ComponentSpec, values: Record<string, unknown>): void {
    const folder = this.#pane.addFolder({ title: inWords(name), expanded: !this.#folded.has(name) });
    folder.element.title = description ?? '';
    folder.element.dataset.component = name;
    folder.on('fold', ({ expanded }) => (expanded ? this.#folded.delete(name) : this.#folded.add(name)));
    this.#addClearButton(folder.element, `Remove ${name}`, { [name]: null });
    for (const [key, spec] of Object.entries(fields)) {
      const control = new FieldControl(folder, key, spec, values[key], (value, isLast) =>
        isLast ? this.#set({ [name]: { [key]: value } }) : undefined,
      );
      this.#controls.set(`${name}.${key}`, control);
      if (spec.optional && values[key] !== undefined)
        this.#addClearButton(control.binding.element, `Clear ${key}`, { [name]: { [key]: null } });
    }
  }

  #addClearButton(row: HTMLElement, title: string, changes: Record<string, unknown>): void {
    const button = Object.assign(create('button', '×'), { className: 'clear', title, ariaLabel: title });
    button.addEventListener('click', () => attempt(() => this.#set(changes)));
    row.append(button);
  }

  #addComponent(name: string): Promise<void> {
    const fields = this.#scene?.opened.components.find((component) => component.name === name)?.fields ?? {};
    const required = Object.entries(fields).flatMap(([key, spec]) =>
      spec.kind === 'choice' && spec.default === undefined && !spec.optional ? [[key, spec.choices[0]]] : [],
    );
    this.#add.value = '';
    return this.#set({ [name]: Object.fromEntries(required) });
  }

  async #set(changes: Record<string, unknown>): Promise<void> {
    try {
      await this.#scene?.change({ kind: 'set', id: this.#selected, changes });
    } finally {
      // After a refusal, the control goes back to the value that the world has.
      this.#invalidate();
    }
  }
}
