import { attempt, create, element } from './page.ts';

/** Something that the user can do by a key, and by the button whose id is its name, if there is one. */
export interface Command {
  /** The keys that run it, in the form that `keyName` gives. */
  readonly keys: readonly string[];
  readonly help: string;
  run(isShifted: boolean, key: string): unknown;
}

/** Commands are grouped by their heading in the help, and then keyed by name. */
export type Commands = Readonly<Record<string, Readonly<Record<string, Command>>>>;

const names: Readonly<Record<string, string>> = {
  ' ': 'Space',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
  Backspace: '⌫',
};

const undoKeys = ['Ctrl+Z', 'Ctrl+Shift+Z', 'Ctrl+Y'];

export function keyName({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = names[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  // Many layouts need Option, or AltGr, which shows as Ctrl with Alt, to type a bracket.
  if (altKey) return '[]'.includes(name) ? name : `Alt+${name}`;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}${name}` : name;
}

/** Whether a key belongs to the control that has the focus, and not to a command. */
function isForControl(target: Element, key: string, isTyping: boolean): boolean {
  if (target.closest('dialog')) return true;
  if (key === 'Ctrl+S' || key === 'Ctrl+O') return false;
  // The browser undoes text that is still being typed. Once a field's value is entered, it is a change like any other.
  if (undoKeys.includes(key)) return isTyping || target.matches('[type="search"], #settings [type="text"]');
  // The list of entities and a panel's sliders keep the focus after a click, but need only the keys that move.
  if (target.closest('#entities, aside [tabindex]')) return ['←', '→', 'Home', 'End'].includes(key);
  if (target.closest('select, input:not(#scrub)')) return true;
  return target.closest('button') !== null && (key === 'Space' || key === 'Enter');
}

function writeHelp(commands: Commands): void {
  for (const [heading, group] of Object.entries(commands)) {
    const [section, list] = [create('section'), create('dl')];
    for (const { keys, help } of Object.values(group)) {
      const term = create('dt');
      term.append(...keys.map((key) => create('kbd', key)));
      if (keys.length) list.append(term, create('dd', help));
    }
    section.append(create('h2', heading), list);
    element('help').append(section);
  }
}

/** Joins commands to their keys and buttons, and lists them in the help. */
export function installCommands(commands: Commands, isTyping: () => boolean): void {
  const all = Object.values(commands).flatMap((group) => Object.entries(group));
  for (const [name, { keys, help, run }] of all) {
    const button = document.querySelector<HTMLElement>(`button#${name}`);
    if (!button) continue;
    button.title = keys.length ? `${help} (${keys[0]})` : help;
    if (!button.textContent?.trim()) button.ariaLabel = help;
    button.addEventListener('click', ({ shiftKey }) => {
      button.closest<HTMLElement>('[popover]')?.hidePopover();
      attempt(() => run(shiftKey, keys[0]));
    });
  }
  addEventListener('keydown', (event) => {
    const [target, key] = [event.target as HTMLElement, keyName(event)];
    if (isForControl(target, key, isTyping())) return key === 'Esc' && target.blur();
    const command = all.find(([, { keys }]) => keys.includes(key))?.[1];
    if (!command || (key === 'Esc' && document.querySelector(':popover-open'))) return;
    event.preventDefault();
    attempt(() => command.run(event.shiftKey, key));
  });
  writeHelp(commands);
}
