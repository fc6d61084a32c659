import { type Action, actions } from './actions.ts';
import { element, setOptions } from './page.ts';

/** The row of tools. Each remembers its own size. */
export class ActionBar {
  readonly #buttons = [...element('actions').querySelectorAll('button')];
  readonly #size = element<HTMLSelectElement>('action-size');
  readonly #sizeOf = new Map<Action, string>();
  #chosen = actions.charge;

  constructor() {
    for (const [index, button] of this.#buttons.entries()) button.addEventListener('click', () => this.choose(index));
    this.#size.addEventListener('change', () => this.#sizeOf.set(this.#chosen, this.#size.value));
    this.choose(0);
  }

  get make(): Action['sizes'][string] {
    return this.#chosen.sizes[this.#size.value];
  }

  choose(index: number): void {
    const pressed = this.#buttons[index];
    if (!pressed) return;
    for (const button of this.#buttons) button.ariaPressed = `${button === pressed}`;
    this.#chosen = actions[pressed.value];
    setOptions(
      this.#size,
      Object.keys(this.#chosen.sizes).map((label) => [label, label]),
    );
    this.#size.value = this.#sizeOf.get(this.#chosen) ?? this.#chosen.usual;
  }
}
