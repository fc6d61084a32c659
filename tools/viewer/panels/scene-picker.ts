import { baseName } from '../file-kinds.ts';
import { element, setOptions } from '../page.ts';
import type { Source } from '../protocol.ts';
import { fetchSceneList } from '../server.ts';

/** How often the server is polled, in milliseconds. Polling holds no connection open, so any number of tabs can do it. */
const pollInterval = 400;

/** A dropped file's key starts with a slash, which no served name has. */
const keyOf = ({ name, files }: Source): string => (files ? `/${name}` : name);

/** The list of scenes, served and dropped. It follows the server's folder, and the files of the chosen one. */
export class ScenePicker {
  readonly #select = element<HTMLSelectElement>('scene');
  readonly #dropped = new Map<string, Source>();
  #served: readonly Source[] = [];
  #chosen: Source | undefined;
  /** Whether the server can make a new scene. */
  canCreate = false;
  #savesUnderWay = 0;
  #savesDone = 0;
  /** The revision of each scene's files when it was last loaded, by key. */
  readonly #revisions = new Map<string, number>();

  /** `open` is called with `isReload` when a file behind the chosen scene has been saved. */
  constructor(private readonly open: (source: Source, isReload: boolean) => unknown) {
    this.#select.addEventListener('change', () =>
      this.open(this.#dropped.get(this.#select.value) ?? { name: this.#select.value }, false),
    );
  }

  /** Reads the list, keeps it fresh from then on, and gives the names. */
  async start(): Promise<string[]> {
    await this.#poll();
    this.#pollLater();
    return this.#served.map(({ name }) => name);
  }

  addDropped(sources: readonly Source[]): void {
    for (const source of sources) this.#dropped.set(keyOf(source), source);
    this.#draw();
  }

  /** Shows a scene as the chosen one, and reports any save of its files since it was last watched. */
  choose(source: Source): void {
    this.#chosen = source;
    this.#draw();
  }

  /** Chooses a scene that is about to be loaded, and notes the state that its files are in. */
  async watch(source: Source): Promise<void> {
    this.#revisions.delete(keyOf(source));
    this.choose(source);
    // If the server has gone, opening one of its scenes says so.
    await this.#poll().catch(() => undefined);
  }

  /** Runs a save of the chosen scene, whose changes on disk are then no reason to reload it. */
  async whileSaving<Result extends { readonly revision?: number }>(save: () => Promise<Result>): Promise<Result> {
    const key = keyOf(this.#chosen as Source);
    this.#savesUnderWay++;
    try {
      const result = await save();
      if (result.revision !== undefined) this.#revisions.set(key, result.revision);
      return result;
    } finally {
      this.#savesUnderWay--;
      this.#savesDone++;
    }
  }

  #pollLater(): void {
    const again = (): void => this.#pollLater();
    setTimeout(() => this.#poll().then(again, again), pollInterval);
  }

  async #poll(): Promise<void> {
    const [chosen, saves] = [this.#chosen, this.#savesDone];
    const { names, revision, canCreate = false } = await fetchSceneList(chosen && keyOf(chosen));
    this.canCreate = canCreate;
    this.#served = names.map((name) => ({ name }));
    this.#draw();
    if (!chosen || chosen !== this.#chosen || this.#savesUnderWay > 0 || saves !== this.#savesDone) return;
    const known = this.#revisions.get(keyOf(chosen)) ?? revision;
    this.#revisions.set(keyOf(chosen), revision);
    if (revision !== known) this.open(chosen, true);
  }

  #draw(): void {
    const sources = [...this.#dropped.values(), ...this.#served];
    setOptions(
      this.#select,
      sources.map((source) => [baseName(source.name), keyOf(source)]),
    );
    const key = this.#chosen ? keyOf(this.#chosen) : '';
    if (this.#select.value !== key) this.#select.value = key;
  }
}
