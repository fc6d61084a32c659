/** Watches the text fields that edit the scene for a value that has been typed but not yet entered. */
export class TypingWatcher {
  #typing: { readonly input: HTMLInputElement; readonly textBefore: string } | undefined;

  constructor() {
    addEventListener('beforeinput', ({ target }) => {
      const input = target as HTMLInputElement;
      if (!input.matches('[type="text"]:not(#settings *, dialog *)')) return;
      if (this.#typing?.input !== input) this.#typing = { input, textBefore: input.value };
    });
    for (const type of ['change', 'focusout'])
      addEventListener(type, () => {
        this.#typing = undefined;
      });
  }

  get isTyping(): boolean {
    const typing = this.#typing;
    return typing?.input.isConnected === true && typing.input.value !== typing.textBefore;
  }

  /** Enters the value as leaving its field would, and keeps the focus there. It throws if that cannot be read. */
  commit(): void {
    const input = this.isTyping ? this.#typing?.input : undefined;
    input?.blur();
    input?.focus();
    if (input?.validationMessage) throw new Error(input.validationMessage);
  }
}
