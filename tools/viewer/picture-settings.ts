import type { Settings } from 'reprise/gpu';
import type { Display } from './display.ts';
import { type Link, readLink, writeLink } from './link.ts';
import { messageOf } from './page.ts';

const storageKey = 'reprise settings';
/** This lets a replay run its own shaders, which only the user may allow, each time. */
const neverKept = 'replayShaders';

/** The renderer's settings and the resolution, which last in the browser's storage and in links. */
export class PictureSettings {
  /** Those that the renderer started with. */
  readonly initial: Settings;
  onChange: (() => void) | undefined;

  constructor(readonly display: Display) {
    this.initial = display.renderer.settings;
  }

  get changed(): Record<string, unknown> {
    const { renderer, fixedScale } = this.display;
    const differs = ([name, value]: [string, unknown]): boolean =>
      name !== neverKept && `${value}` !== `${this.initial[name as keyof Settings]}`;
    return {
      ...Object.fromEntries(Object.entries(renderer.settings).filter(differs)),
      ...(fixedScale ? { resolution: fixedScale } : {}),
    };
  }

  change(changes: object): void {
    this.display.renderer.configure(changes);
    this.#storage?.setItem(storageKey, writeLink({ settings: this.changed }));
    this.onChange?.();
  }

  /** Takes a link's settings, or if it has none, those of the last visit. Says which of the link's cannot be taken. */
  restore(link: Link): string[] {
    const settings = link.settings ?? readLink(this.#storage?.getItem(storageKey) ?? '').settings ?? {};
    const faults = Object.entries(settings).flatMap(([name, value]) => {
      try {
        this.#take(name, value);
        return [];
      } catch (error) {
        return `${name}=${value}: ${messageOf(error)}`;
      }
    });
    return link.settings ? faults : [];
  }

  #take(name: string, value: unknown): void {
    if (name === neverKept) throw new Error('a link cannot turn that on');
    if (name !== 'resolution') this.display.renderer.configure({ [name]: value });
    else if (typeof value === 'number' && value > 0 && value <= 1) this.display.fixedScale = value;
    else throw new Error('it must be a share of the full size, up to 1');
  }

  /** A browser that blocks cookies throws when this is so much as looked at. */
  get #storage(): Storage | undefined {
    try {
      return localStorage;
    } catch {
      return undefined;
    }
  }
}
