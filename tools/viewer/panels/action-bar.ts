import { type DragTool, snaps } from '../editing/dragging.ts';
import { element, setOptions } from '../page.ts';
import { actions } from '../simulation/actions.ts';

/** The row of tools. Each remembers its own size or snap; the one that inspects has neither. */
export class ActionBar {
  readonly #buttons = [...element('actions').querySelectorAll('button[id^="use-"]')];
  readonly #size = element<HTMLSelectElement>('action-size');
  readonly #sizeOf = new Map<string, string>();
  #tool = '';

  constructor() {
    this.#size.addEventListener('change', () => this.#sizeOf.set(this.#tool, this.#size.value));
    this.choose('charge');
  }

  get chosen(): { readonly tool: string; readonly size: string } {
    return { tool: this.#tool, size: this.#size.value };
  }

  get dragTool(): DragTool | undefined {
    return this.#tool in snaps ? (this.#tool as DragTool) : undefined;
  }

  /** The step that a drag snaps to, or 0. */
  get snap(): number {
    return this.dragTool ? snaps[this.dragTool][this.#size.value] : 0;
  }

  choose(tool: string): void {
    const { sizes = snaps[tool as DragTool] ?? {}, defaultSize = Object.keys(sizes)[0] ?? '' } = actions[tool] ?? {};
    this.#tool = document.body.dataset.tool = tool;
    for (const button of this.#buttons) button.ariaPressed = `${button.id === `use-${tool}`}`;
    setOptions(
      this.#size,
      Object.keys(sizes).map((label) => [label, label]),
    );
    this.#size.value = this.#sizeOf.get(tool) ?? defaultSize;
    this.#size.disabled = !defaultSize;
  }
}
