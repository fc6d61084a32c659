import { RepriseError } from 'reprise';
import type { Editor } from '../editing/editor.ts';
import { readNumber } from '../editing/numbers.ts';
import { attempt, element } from '../page.ts';

/** The times that can be typed: the playhead's, the scene's duration, and the ends of the loop. */
export class TimeFields {
  #editor: Editor | undefined;

  constructor() {
    this.#on('time', ({ scene: { playhead } }, tick) => {
      if (tick < playhead.start || tick > playhead.end)
        throw new RepriseError(
          `The timeline runs from ${this.#seconds(playhead.start)} to ${this.#seconds(playhead.end)} s.`,
        );
      playhead.stopAt(tick);
    });
    this.#on('duration', (editor, _, duration) => editor.apply(() => ({ header: { duration } })));
    this.#on('loop-from', ({ scene: { playhead } }, tick) => playhead.setRange(tick, playhead.limits[1]));
    this.#on('loop-to', ({ scene: { playhead } }, tick) => playhead.setRange(playhead.limits[0], tick));
    element('time').addEventListener('focus', () =>
      this.#editor?.scene.playhead.stopAt(this.#editor.scene.playhead.tick),
    );
  }

  refresh(editor: Editor): void {
    this.#editor = editor;
    const { position, end, limits } = editor.scene.playhead;
    const ticks = { time: position, duration: end, 'loop-from': limits[0], 'loop-to': limits[1] };
    for (const [id, tick] of Object.entries(ticks)) {
      const [input, text] = [element<HTMLInputElement>(id), this.#seconds(tick)];
      if (input !== document.activeElement && input.value !== text) input.value = text;
    }
  }

  #seconds(ticks: number): string {
    return (ticks / (this.#editor?.scene.playhead.tickRate ?? 1)).toFixed(2);
  }

  #on(id: string, take: (editor: Editor, tick: number, seconds: number) => unknown): void {
    const input = element<HTMLInputElement>(id);
    input.addEventListener('focus', () => input.select());
    input.addEventListener('keydown', ({ key }) => key === 'Enter' && input.blur());
    input.addEventListener('change', () =>
      attempt(() => {
        const [editor, seconds] = [this.#editor as Editor, readNumber(input.value, 's')];
        return take(editor, Math.round(seconds * editor.scene.playhead.tickRate), seconds);
      }),
    );
  }
}
