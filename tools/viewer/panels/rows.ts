import type { FieldSpec } from 'reprise';
import { type FolderApi, Pane } from 'tweakpane';
import { attempt, create } from '../page.ts';
import { FieldControl } from './field-control.ts';
import type { Form } from './field-forms.ts';

/** A small button at the end of a row or of a folder's title. */
export interface RowButton {
  readonly text: string;
  readonly title: string;
  readonly isPressed?: boolean;
  run(): unknown;
}

interface CommonRow {
  /** Is unique in the panel, and stays the same from one description to the next. */
  readonly id: string;
  readonly name: string;
  readonly buttons?: readonly RowButton[];
}

export interface FieldRow extends CommonRow {
  readonly spec: FieldSpec;
  readonly value: unknown;
  readonly form: Form;
  /** The value is a default, and not written anywhere. */
  readonly isDefault?: boolean;
  /** With none, the row cannot be changed. */
  edit?(value: unknown, isLast: boolean): unknown;
}

export interface ButtonRow extends CommonRow {
  readonly text: string;
  run(): unknown;
}

/** An element of the panel's own. `draw` is given the same empty element until the layout changes. */
export interface CustomRow extends CommonRow {
  draw(holder: HTMLElement): void;
}

export interface Folder extends CommonRow {
  readonly description?: string;
  readonly rows: readonly Row[];
}

export type Row = FieldRow | ButtonRow | CustomRow | Folder;

const rowButtons = '.row-buttons button';
const controls = `:is(input, select, button, [tabindex]):not(${rowButtons}, .tp-fldv_b)`;

const flatten = (rows: readonly Row[]): Row[] =>
  rows.flatMap((row) => ('rows' in row ? [row, ...flatten(row.rows)] : row));

/** All that decides which elements a row has. */
function layoutOf(row: Row): unknown[] {
  const buttons = row.buttons?.map(({ title, isPressed }) => [title, isPressed]);
  const own = 'form' in row ? [row.form.control, row.form.unit, Boolean(row.edit)] : 'text' in row && row.text;
  return [row.id, row.name, buttons, own];
}

/** Keeps a Tweakpane in step with a description of its rows. It is built again only when their layout changes. */
export class Rows {
  readonly #pane: Pane;
  readonly #folded = new Set<string>();
  readonly #updates = new Map<string, (row: never) => void>();
  #rows = new Map<string, Row>();
  #layout = '';
  /** Building again would end a drag or swallow a click, so while the pointer is down, rows that need it wait here. */
  #press: { waiting?: readonly Row[] } | undefined;

  constructor(private readonly container: HTMLElement) {
    this.#pane = new Pane({ container });
    container.addEventListener('pointerdown', ({ target }) => {
      // A list that opens keeps the pointer's release to itself.
      if (!(target instanceof HTMLSelectElement)) this.#press ??= {};
    });
    const release = (): void => {
      const rows = this.#press?.waiting;
      this.#press = undefined;
      if (rows) this.show(rows);
    };
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => this.#press && setTimeout(release));
  }

  show(rows: readonly Row[]): void {
    const all = flatten(rows);
    const layout = JSON.stringify(all.map(layoutOf));
    if (this.#press) this.#press.waiting = layout === this.#layout ? undefined : rows;
    if (this.#press?.waiting) return;
    this.#rows = new Map(all.map((row) => [row.id, row]));
    const refocus = layout === this.#layout ? undefined : this.#rebuild(rows);
    this.#layout = layout;
    for (const row of all) this.#updates.get(row.id)?.(row as never);
    refocus?.();
  }

  /** Puts the focus on one of a row's controls, or of its buttons. */
  focus(id: string, index = 0, among = controls): void {
    const rows = [...this.container.querySelectorAll<HTMLElement>('[data-row]')];
    const row = rows.find(({ dataset }) => dataset.row === id);
    const target = row?.querySelectorAll<HTMLElement>(among)[index] ?? row?.querySelector<HTMLElement>(controls);
    target?.focus();
    if (target instanceof HTMLInputElement) target.select();
  }

  /** Returns a function that puts the focus back where it was. */
  #rebuild(rows: readonly Row[]): () => void {
    const focused = document.activeElement as HTMLElement;
    const holder = this.container.contains(focused) ? focused.closest<HTMLElement>('[data-row]') : null;
    const among = focused.matches(rowButtons) ? rowButtons : controls;
    const index = [...(holder?.querySelectorAll(among) ?? [])].indexOf(focused);
    const scroller = this.container.closest('aside') as HTMLElement;
    const { scrollTop } = scroller;
    for (const child of this.#pane.children) child.dispose();
    this.#updates.clear();
    for (const row of rows) this.#add(this.#pane, row);
    return () => {
      scroller.scrollTop = scrollTop;
      if (holder) this.focus(holder.dataset.row as string, index, among);
    };
  }

  #add(folder: FolderApi, row: Row): void {
    const latest = <Kind extends Row>(old: Kind): Kind => (this.#rows.get(old.id) ?? old) as Kind;
    let made: HTMLElement;
    if ('rows' in row) {
      const inner = folder.addFolder({ title: row.name, expanded: !this.#folded.has(row.id) });
      inner.on('fold', ({ expanded }) => (expanded ? this.#folded.delete(row.id) : this.#folded.add(row.id)));
      for (const child of row.rows) this.#add(inner, child);
      made = Object.assign(inner.element, { title: row.description?.replaceAll('`', '"') ?? '' });
    } else if ('form' in row) {
      const control = new FieldControl(folder, row.name, row.spec, row.value, row.form, (value, isLast) =>
        latest(row).edit?.(value, isLast),
      );
      control.binding.disabled = !row.edit;
      made = control.binding.element;
      this.#updates.set(row.id, ({ value, isDefault = false }: FieldRow) => {
        control.show(value);
        made.classList.toggle('unset', isDefault || value === undefined);
      });
    } else if ('text' in row) {
      const button = folder.addButton({ label: row.name || undefined, title: row.text });
      made = button.on('click', () => attempt(() => latest(row).run())).element;
    } else {
      made = folder.addBlade({ view: 'separator' }).element;
      made.replaceChildren();
      this.#updates.set(row.id, ({ draw }: CustomRow) => draw(made));
    }
    made.dataset.row = row.id;
    const holder = Object.assign(create('span'), { className: 'row-buttons' });
    for (const [index, { text, title, isPressed }] of row.buttons?.entries() ?? []) {
      const button = Object.assign(create('button', text), { title, ariaLabel: title });
      if (isPressed !== undefined) button.ariaPressed = `${isPressed}`;
      button.addEventListener('click', () => attempt(() => latest(row).buttons?.[index].run()));
      holder.append(button);
    }
    if (holder.firstChild) made.insertBefore(holder, made.children[1] ?? null);
  }
}
