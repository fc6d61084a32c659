import { math } from 'reprise';
import type { Editor } from '../editing/editor.ts';
import type { Item, Level } from '../editing/level.ts';
import { retime } from '../editing/level-edits.ts';
import { attempt, create, element, showHint } from '../page.ts';
import { labelOfItem } from './entities.ts';

/** Events that are nearer than this share of the timeline go in different rows, of which there are at most three. */
const leastGap = 0.012;
const rowCount = 3;
/** How far a pointer may move, in CSS pixels, before a click becomes a drag. */
const clickSlop = 3;

/** The entries of a scene's timeline, as handles above the scrub bar. Each can be chosen, dragged or stepped. */
export class EventLane {
  readonly #lane = element('events');
  #shown: { editor?: Editor; level?: Level; end?: number; selected?: string } = {};
  #drag: { readonly startX: number; tick?: number } | undefined;

  constructor(private readonly select: (key: number) => void) {}

  /** Call on every animation frame. */
  refresh(editor: Editor): void {
    const { level, selected, scene } = editor;
    const [shown, { end }] = [this.#shown, scene.playhead];
    if (this.#drag || (level === shown.level && end === shown.end && `${selected}` === shown.selected)) return;
    const hadFocus = this.#lane.contains(document.activeElement);
    this.#shown = { editor, level, end, selected: `${selected}` };
    if (level !== shown.level || end !== shown.end)
      this.#lane.replaceChildren(...(level ? this.#handlesOf(editor, level) : []));
    const buttons = [...this.#lane.querySelectorAll('button')];
    // Tab stops at one of them, and the arrows lead to the others.
    const current = buttons.find(({ value }) => Number(value) === selected.at(-1)) ?? buttons[0];
    for (const button of buttons)
      Object.assign(button, {
        ariaPressed: `${selected.includes(Number(button.value))}`,
        tabIndex: button === current ? 0 : -1,
      });
    if (hadFocus) current?.focus();
  }

  #handlesOf(editor: Editor, level: Level): HTMLElement[] {
    const rowEnds = new Array<number>(rowCount).fill(-Infinity);
    const events = level.items.filter(({ action }) => action !== 'start').sort((a, b) => a.time - b.time);
    const handles = events.map((item) => {
      const share = Math.min(level.tickOf(item.time) / (editor.scene.playhead.end || 1), 1);
      const free = rowEnds.findIndex((last) => share - last >= leastGap);
      const row = free < 0 ? rowEnds.indexOf(Math.min(...rowEnds)) : free;
      rowEnds[row] = share;
      const handle = this.#handleOf(editor, level, item);
      handle.style.left = `${100 * share}%`;
      handle.style.setProperty('--row', `${row}`);
      return handle;
    });
    this.#lane.style.setProperty('--rows', `${rowEnds.filter(Number.isFinite).length}`);
    return handles;
  }

  #handleOf(editor: Editor, level: Level, item: Item): HTMLElement {
    const { key, action, patch } = item;
    const title = patch.name && action === 'spawn' ? `${patch.name} at ${item.time.toFixed(2)} s` : labelOfItem(item);
    const handle = Object.assign(create('button'), { value: `${key}`, title, ariaLabel: title });
    handle.dataset.kind = action === 'spawn' ? (['explosion', 'fire'].find((name) => patch[name]) ?? 'spawn') : 'call';
    const move = (to: (tick: number) => number): void => {
      editor.selected = [key];
      // A key that repeats must start from where the press before has put the event, which may have another key by then.
      const edit = (now: Level): ReturnType<typeof retime> => {
        const [latest] = editor.selected;
        return retime(now, latest, Math.max(to(now.tickOf(now.item(latest)?.time ?? 0)), 0));
      };
      attempt(() => editor.apply(edit).finally(() => Object.assign(this.#shown, { level: undefined })));
    };
    handle.addEventListener('click', () => this.select(key));
    handle.addEventListener('pointerdown', ({ pointerId, clientX }) => {
      handle.setPointerCapture(pointerId);
      this.#drag = { startX: clientX };
    });
    handle.addEventListener('pointermove', ({ clientX }) => {
      const drag = this.#drag;
      if (!drag || (drag.tick === undefined && Math.abs(clientX - drag.startX) <= clickSlop)) return;
      const { end } = editor.scene.playhead;
      const travel = ((clientX - drag.startX) / this.#lane.clientWidth) * end;
      drag.tick = math.clamp(Math.round(level.tickOf(item.time) + travel), 0, end);
      handle.style.left = `${(100 * drag.tick) / (end || 1)}%`;
      showHint(`${(drag.tick / level.tickRate).toFixed(2)} s`);
    });
    handle.addEventListener('lostpointercapture', () => {
      const tick = this.#drag?.tick;
      this.#drag = undefined;
      if (tick !== undefined) move(() => tick);
    });
    handle.addEventListener('keydown', (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const other = { ArrowUp: handle.previousSibling, ArrowDown: handle.nextSibling }[event.key] as HTMLElement | null;
      if (['Delete', 'Backspace'].includes(event.key)) attempt(() => editor.removeEvent(key));
      else if (step) move((tick) => tick + step * (event.shiftKey ? level.tickRate : 1));
      else if (other) other.click();
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    return handle;
  }
}
