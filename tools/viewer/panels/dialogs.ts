import { create, element, setText } from '../page.ts';

export interface Option<Value> {
  readonly label: string;
  readonly detail?: string;
  readonly value: Value;
}

/** The most options that are listed at once. A search finds the rest. */
const maxListed = 300;

/** Shows a dialog that holds a form, and gives the form's values and the button that sent it; nothing if it is cancelled. */
export function askInDialog(id: string): Promise<FormData | undefined> {
  const dialog = element<HTMLDialogElement>(id);
  const listening = new AbortController();
  dialog.showModal();
  return new Promise((resolve) => {
    const answer = (values?: FormData): void => {
      listening.abort();
      dialog.close();
      resolve(values);
    };
    const submit = (event: SubmitEvent): void => {
      event.preventDefault();
      answer(new FormData(event.target as HTMLFormElement, event.submitter));
    };
    dialog.addEventListener('submit', submit, listening);
    dialog.addEventListener('cancel', () => answer(), listening);
    dialog.querySelector('.cancel')?.addEventListener('click', () => answer(), listening);
  });
}

/** Has the user choose from a list that can be searched. Enter in the search takes the first. */
export async function choose<Value>(title: string, options: readonly Option<Value>[]): Promise<Value | undefined> {
  const [search, list] = [element<HTMLInputElement>('choice-search'), element('choices')];
  const buttons = options.map(({ label, detail = '' }, index) => {
    const button = Object.assign(create('button'), { name: 'choice', value: `${index}` });
    button.append(create('span', label), create('small', detail.replaceAll('`', '')));
    return button;
  });
  search.oninput = () => {
    const words = search.value.toLowerCase().split(/\W+/);
    const has = (text: string | null | undefined): boolean => words.every((word) => text?.toLowerCase().includes(word));
    const byLabel = buttons.filter((button) => has(button.firstChild?.textContent));
    list.replaceChildren(
      ...[...new Set([...byLabel, ...buttons.filter(({ textContent }) => has(textContent))])].slice(0, maxListed),
    );
  };
  element('chooser').onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const stops = [search, ...list.querySelectorAll('button')];
    stops[stops.indexOf(event.target as HTMLInputElement) + step]?.focus();
    event.preventDefault();
  };
  setText(element('chooser-title'), title);
  search.value = '';
  search.dispatchEvent(new Event('input'));
  const index = (await askInDialog('chooser'))?.get('choice');
  return index ? options[Number(index)].value : undefined;
}
