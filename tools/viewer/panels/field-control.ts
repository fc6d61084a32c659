import type { BindingApi } from '@tweakpane/core';
import { describeField, type FieldSpec } from 'reprise';
import type { FolderApi } from 'tweakpane';
import { attempt, inWords, messageOf, showHint } from '../page.ts';
import type { Form } from './field-forms.ts';

/** One row of a panel, for a field of a component, of an effect's layer, or a setting. */
export class FieldControl {
  readonly binding: BindingApi;
  readonly #holder: { value: unknown };
  #isShowing = false;
  #isDragging = false;
  /** The value that was last shown or entered, as JSON. */
  #lastValue: string | undefined;

  /** `edit` is told of each value that the user gives, and whether they have let go of the control. */
  constructor(
    folder: FolderApi,
    name: string,
    spec: FieldSpec,
    value: unknown,
    private readonly form: Form,
    edit: (value: unknown, isLast: boolean) => unknown,
  ) {
    this.#holder = { value: form.show(value) };
    this.#lastValue = JSON.stringify(this.#holder.value);
    const unit = form.unit ?? spec.unit;
    // Under the heading "Water", that word need not start every row.
    const [words, heading] = [inWords(name), `${folder.title} `];
    const label = `${words.startsWith(heading) ? inWords(words.slice(heading.length)) : words}${unit ? ` (${unit})` : ''}`;
    this.binding = folder.addBinding(this.#holder, 'value', { label, ...form.control });
    const { element } = this.binding;
    element.dataset.field = name;
    element.title = [spec.description?.replaceAll('`', '"') ?? [], `${name}: ${describeField(spec)}`].flat().join('\n');
    element.classList.toggle('unset', value === undefined);
    const inputs = element.querySelectorAll('input, select');
    for (const [axis, input] of inputs.entries())
      input.ariaLabel = inputs.length === 3 ? `${label} ${'xyz'[axis]}` : label;
    if (value === undefined)
      element.querySelector('input')?.setAttribute('placeholder', spec.derived ? 'automatic' : 'none');
    element.addEventListener('change', ({ target }) => this.#check(target as HTMLInputElement, label), {
      capture: true,
    });
    this.binding.on('change', ({ value: shown, last }) => {
      // A click on a slider reports the value that it already has, and that must not become a change to undo.
      if (this.#isShowing || (JSON.stringify(shown) === this.#lastValue && !this.#isDragging)) return;
      this.#isDragging = !last;
      if (last) this.#lastValue = JSON.stringify(shown);
      attempt(() => edit(form.read(shown), last));
    });
  }

  /** Shows a value. Tweakpane reports that as a change too, which must not count as an edit. */
  show(value: unknown): void {
    const shown = this.form.show(value);
    if (this.#isDragging || JSON.stringify(shown) === JSON.stringify(this.#holder.value)) return;
    this.#isShowing = true;
    this.#holder.value = shown;
    this.binding.refresh();
    this.#lastValue = JSON.stringify(this.#holder.value);
    this.#isShowing = false;
  }

  /** Runs before Tweakpane reads typed text, since it would drop what it cannot read, and clamp, in silence. */
  #check(input: HTMLInputElement, label: string): void {
    if (input.type !== 'text' || input.closest('.tp-colpv')) return;
    try {
      input.setCustomValidity('');
      input.value = this.form.tidy?.(input.value) ?? input.value;
    } catch (error) {
      const message = `${label}: ${messageOf(error)}`;
      input.setCustomValidity(message);
      showHint(message);
      // Tweakpane shows the old value again in place of a number or a colour that it cannot read.
      input.value = typeof this.#holder.value === 'string' ? this.#holder.value : '';
    }
  }
}
