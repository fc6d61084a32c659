import { element, setText } from './page.ts';

export type DiscardChoice = 'save' | 'discard' | 'cancel';

/** Asks what to do with changes that are about to be lost. A question that is still open counts as cancelled. */
export function askAboutChanges(reason: string, saveLabel: string): Promise<DiscardChoice> {
  const dialog = element<HTMLDialogElement>('unsaved');
  // The dialog's own `close` event comes later, when it may already be showing the next question.
  dialog.dispatchEvent(new Event('cancel'));
  setText(element('unsaved-reason'), reason);
  setText(element('unsaved-save'), saveLabel);
  dialog.showModal();
  const listening = new AbortController();
  return new Promise((resolve) => {
    const answer = (choice: DiscardChoice): void => {
      listening.abort();
      dialog.close();
      resolve(choice);
    };
    dialog.addEventListener('cancel', () => answer('cancel'), listening);
    for (const button of dialog.querySelectorAll('button'))
      button.addEventListener('click', () => answer(button.value as DiscardChoice), listening);
  });
}

/** Has the browser ask before the page is closed, reloaded or left while there is something to lose. */
export function askBeforeLeaving(hasUnsavedChanges: () => boolean): void {
  addEventListener('beforeunload', (event) => hasUnsavedChanges() && event.preventDefault());
}
