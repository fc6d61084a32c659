/** As in the style sheets. */
const narrowPage = '(max-width: 680px)';

export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Makes an element. Its `text` is never read as HTML. */
export function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text = ''): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export function createSvg<Tag extends keyof SVGElementTagNameMap>(tag: Tag): SVGElementTagNameMap[Tag] {
  return document.createElementNS('http://www.w3.org/2000/svg', tag);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `shadowDistance` becomes "Shadow distance". */
export function inWords(name: string): string {
  const words = name.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Shows or hides a panel, and presses its button to match. */
export function togglePanel(id: string, isShown = Boolean(element(id).hidden)): void {
  // Two panels share the right side, and a narrow page has room for only one.
  const rivals = matchMedia(narrowPage).matches ? 'aside' : element(id).matches('.right') ? '.right' : undefined;
  for (const other of isShown && rivals && element(id).matches(rivals) ? document.querySelectorAll(rivals) : [])
    togglePanel(other.id, false);
  element(id).hidden = !isShown;
  element(`show-${id}`).ariaPressed = `${isShown}`;
}

/** Leaves the page alone when nothing has changed, since this is called every frame. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function setAttribute(target: Element, name: string, value: string): void {
  if (target.getAttribute(name) !== value) target.setAttribute(name, value);
}

/** Replaces an element's children, unless they would look the same. The focus stays on the button at the same place. */
export function keepingFocus(parent: HTMLElement, children: readonly HTMLElement[]): void {
  const old = parent.children;
  if (old.length === children.length && children.every((child, at) => child.isEqualNode(old[at]))) return;
  const index = [...parent.querySelectorAll('button')].indexOf(document.activeElement as HTMLButtonElement);
  parent.replaceChildren(...children);
  parent.querySelectorAll('button')[index]?.focus();
}

/** Fills a list from pairs of a label and a value. A list that already has them is left alone, since it may be open. */
export function setOptions(select: HTMLSelectElement, options: readonly (readonly [string, string | number])[]): void {
  const old = select.options;
  const isSame = options.every(([label, value], at) => old[at]?.textContent === label && old[at].value === `${value}`);
  if (!isSame || old.length !== options.length)
    select.replaceChildren(...options.map(([label, value]) => new Option(label, `${value}`)));
}

/** Shows a card in the middle of the page; with no title, takes it away. */
export function showMessage(title = '', detail = ''): void {
  const card = element('message');
  card.hidden = !title;
  card.classList.remove('failure');
  [card.children[0].textContent, card.children[1].textContent] = [title, detail];
}

export function showFailure(title: string, error: unknown): void {
  showMessage(title, messageOf(error));
  element('message').classList.add('failure');
}

/** Shows a line above the tools, for long enough to read it. */
export function showHint(text: string): void {
  const hint = element('hint');
  hint.textContent = text;
  hint.hidden = false;
  for (const earlier of hint.getAnimations()) earlier.cancel();
  hint.animate({ opacity: [1, 0] }, { delay: 4000 + 50 * text.length, duration: 200 }).onfinish = () => {
    hint.hidden = true;
  };
}

/** Does what the user asked for, and tells them if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    showHint(messageOf(error));
  }
}

/** Takes the focus off a button or list after a click on it, so that Space still plays and pauses. */
export function releaseFocusAfterClicks(): void {
  let usesPointer = false;
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, () => {
      usesPointer = type === 'pointerdown';
    });
  // This comes before the button's own work, since a dialog that it opens would give the focus back to it.
  for (const [type, control] of Object.entries({
    click: 'button:not(#events *, .curve *)',
    change: 'select:not([size]), [type="checkbox"]',
  }))
    addEventListener(
      type,
      ({ target }) => usesPointer && (target as Element).closest<HTMLElement>(control)?.blur(),
      true,
    );
}
