import type { BindingApi } from '@tweakpane/core';
import { describeField, type FieldSpec } from 'reprise';
import type { FolderApi } from 'tweakpane';
import { attempt, inWords } from '../page.ts';
import { formOf } from './field-forms.ts';

/** One row of a panel, for a field of a component or a setting. */
export class FieldControl {
  readonly binding: BindingApi;
  readonly #form: ReturnType<typeof formOf>;
  readonly #holder: { value: unknown };
  #isShowing = false;
  /** The value that was last shown or entered, as JSON. */
  #lastValue: string | undefined;

  /** `edit` is told of each value that the user gives, and whether they have let go of the control. */
  constructor(
    folder: FolderApi,
    name: string,
    spec: FieldSpec,
    value: unknown,
    edit: (value: unknown, isLast: boolean) => unknown,
  ) {
    this.#form = formOf(spec, value);
    this.#holder = { value: this.#form.show(value) };
    this.#lastValue = JSON.stringify(this.#holder.value);
    const unit = this.#form.unit ?? spec.unit;
    // Under the heading "Water", that word need not start every row.
    const [words, heading] = [inWords(name), `${folder.title} `];
    const label = `${words.startsWith(heading) ? inWords(words.slice(heading.length)) : words}${unit ? ` (${unit})` : ''}`;
    this.binding = folder.addBinding(this.#holder, 'value', { label, ...this.#form.control });
    const { element } = this.binding;
    element.dataset.field = name;
    element.title = [spec.description?.replaceAll('`', '"') ?? [], `${name}: ${describeField(spec)}`].flat().join('\n');
    element.classList.toggle('unset', value === undefined);
    for (const input of element.querySelectorAll('input, select')) input.ariaLabel = label;
    if (value === undefined) element.querySelector('input')?.setAttribute('placeholder', 'none');
    this.binding.on('change', ({ value: shown, last }) => {
      // A click on a slider reports the value that it already has, and that must not become a change to undo.
      if (this.#isShowing || JSON.stringify(shown) === this.#lastValue) return;
      if (last) this.#lastValue = JSON.stringify(shown);
      attempt(() => edit(this.#form.read(shown), last));
    });
  }

  /** Shows a value. Tweakpane reports that as a change too, which must not count as an edit. */
  show(value: unknown): void {
    const shown = this.#form.show(value);
    if (JSON.stringify(shown) === JSON.stringify(this.#holder.value)) return;
    this.#isShowing = true;
    this.#holder.value = shown;
    this.binding.refresh();
    this.#lastValue = JSON.stringify(this.#holder.value);
    this.#isShowing = false;
  }
}
