export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Leaves the page alone when nothing has changed, since this is called every frame. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Fills a list from pairs of a label and a value. */
export function setOptions(select: HTMLSelectElement, options: readonly (readonly [string, string | number])[]): void {
  select.replaceChildren(...options.map(([label, value]) => new Option(label, `${value}`)));
}

/** Shows a card in the middle of the page; with no title, takes it away. */
export function showMessage(title = '', detail = ''): void {
  const card = element('message');
  card.hidden = !title;
  [card.children[0].textContent, card.children[1].textContent] = [title, detail];
}

export function showFailure(title: string, error: unknown): void {
  showMessage(title, error instanceof Error ? error.message : String(error));
}

/** Shows a line above the tools for a few seconds. */
export function showHint(text: string): void {
  const hint = element('hint');
  hint.textContent = text;
  hint.hidden = false;
  for (const earlier of hint.getAnimations()) earlier.cancel();
  hint.animate({ opacity: [1, 1, 0], offset: [0, 0.9, 1] }, 7000).onfinish = () => {
    hint.hidden = true;
  };
}

/** A button or list keeps the keys only if it was worked by keyboard, so that Space still plays after a click. */
export function releaseFocusAfterClicks(): void {
  let usesPointer = false;
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, () => {
      usesPointer = type === 'pointerdown';
    });
  for (const [type, control] of Object.entries({ click: 'button', change: 'select' }))
    addEventListener(type, ({ target }) => usesPointer && (target as Element).closest<HTMLElement>(control)?.blur());
}
