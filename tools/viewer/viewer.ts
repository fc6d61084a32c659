import { readSnapshot } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import type { Display } from './display.ts';
import { saveAs } from './downloads.ts';
import { baseName, kindOfFile, sourcesAmong } from './file-kinds.ts';
import { watchGestures } from './gestures.ts';
import { type Link, writeLink } from './link.ts';
import { LiveScene } from './live-scene.ts';
import type { Orbit } from './orbit.ts';
import { attempt, element, messageOf, setOptions, showFailure, showHint, showMessage } from './page.ts';
import { ActionBar } from './panels/action-bar.ts';
import { Inspector } from './panels/inspector.ts';
import { Outline } from './panels/outline.ts';
import type { ScenePicker } from './panels/scene-picker.ts';
import { Transport } from './panels/transport.ts';
import type { DroppedFile, Ray, Source } from './protocol.ts';
import { askAboutChanges } from './unsaved-changes.ts';
import { cameraNames, Viewpoint } from './viewpoint.ts';
import { WorkerClient } from './worker-client.ts';

/** Milliseconds between changes of the page's address. Safari allows a hundred in half a minute. */
const addressInterval = 500;

export interface OpenScene {
  readonly source: Source;
  readonly scene: LiveScene;
  readonly viewpoint: Viewpoint;
}

/** A point on the picture, as fractions of its width and height. */
type ScreenPoint = readonly [across: number, down: number];

/** Connects the page's panels and its picture to whichever scene is open. */
export class Viewer {
  readonly actionBar = new ActionBar();
  readonly inspector = new Inspector();
  current: OpenScene | undefined;
  readonly #transport = new Transport();
  readonly #outline = new Outline();
  readonly #cameras = element<HTMLSelectElement>('camera');
  /** The worker of the scene that is on its way, and the link that it is to open at. */
  #loading: { readonly worker: WorkerClient; readonly link: Link } | undefined;
  #lastFrame = 0;

  constructor(
    readonly display: Display,
    private readonly canvas: HTMLCanvasElement,
    private readonly picker: ScenePicker,
  ) {
    watchGestures(
      canvas,
      () => this.orbit,
      (event) => attempt(() => this.useTool(this.#screenPointOf(event), event.altKey)),
    );
    this.#cameras.addEventListener('change', () => this.current?.viewpoint.reset(this.#cameras.value));
    requestAnimationFrame((time) => this.#frame(time));
    setInterval(() => this.#refreshAddress(), addressInterval);
  }

  /** The user's own camera. Reading this takes the view over from the scene's camera. */
  get orbit(): Orbit | undefined {
    return this.current?.viewpoint.takeControl(this.current.scene.snapshot);
  }

  get link(): Link {
    if (!this.current) return {};
    const { source, scene, viewpoint } = this.current;
    return { scene: source.name, time: scene.playhead.tick / scene.playhead.tickRate, ...viewpoint.view };
  }

  get hasUnsavedChanges(): boolean {
    return this.inspector.typing.isTyping || Boolean(this.current?.scene.hasUnsavedChanges);
  }

  /** Opens a scene, and says whether it did. The open one stays until then, and if this fails or the user declines. */
  async open(source: Source, link: Link = {}): Promise<boolean> {
    showMessage('Loading', source.name);
    const reason = `Opening ${baseName(source.name)} discards them.`;
    const scene = await this.#load(source, link, 'This file did not load', reason);
    if (!scene) return false;
    if (link.time !== undefined) scene.playhead.seek(link.time * scene.playhead.tickRate);
    else if (!matchMedia('(prefers-reduced-motion: reduce)').matches) scene.playhead.direction = 1;
    this.#name(source, link);
    this.#show(source, scene, link);
    return true;
  }

  /** Reads a scene again, and shows it at the same time and view. If it is now bad, the old one stays. */
  async reload(source: Source): Promise<void> {
    const old = this.current;
    if (old?.source.name !== source.name) return void (await this.open(source, this.#loading?.link));
    const reason = `${source.name} has changed on disk, and reloading it discards them.`;
    const scene = await this.#load(source, {}, 'The saved file did not load, so this is the one before', reason);
    if (!scene) return;
    const { playhead, edits, snapshot } = old.scene;
    const { speed, loops, direction, tick, tickRate } = playhead;
    const wanted = Math.round((tick / tickRate) * scene.playhead.tickRate);
    // The playhead may stand in the time that a change had added.
    scene.playhead.end = Math.max(scene.playhead.end, wanted);
    Object.assign(scene.playhead, { speed, loops, direction }).seek(wanted);
    const name = readSnapshot(snapshot).nameOf(this.inspector.selected);
    const selected = name ? readSnapshot(scene.snapshot).find(name) : this.inspector.selected;
    showHint(`Reloaded ${source.name}${edits.undoCount ? ', without the changes made here' : ''}.`);
    this.#show(source, scene, old.viewpoint.view, selected);
  }

  /** A model that is dropped on a surface is added to the scene there. Anything else is opened. */
  async takeFiles(files: readonly DroppedFile[], event?: MouseEvent): Promise<void> {
    const sources = sourcesAmong(files);
    const [source, open] = [sources[0], this.current];
    const isForScene = open && event && sources.length === 1 && kindOfFile(source.name) === 'model';
    const id =
      isForScene &&
      (await open.scene.change({ kind: 'model', source, ray: this.#rayAt(open, this.#screenPointOf(event)) }));
    if (id) {
      this.inspector.select(id);
      return showHint(`Added ${baseName(source.name)} at its own size. F looks at it.`);
    }
    if (sources.length > 1) this.picker.addDropped(sources);
    if (await this.open(source)) this.picker.addDropped(sources);
  }

  async useTool(point: ScreenPoint, inspects = false): Promise<void> {
    if (!this.current) return;
    const { scene, viewpoint } = this.current;
    const { tool, size } = this.actionBar.chosen;
    if (inspects || tool === 'inspect')
      return this.inspector.select(await this.display.pick(scene.snapshot, viewpoint.cameraAt(scene.snapshot), point));
    const id = await scene.change({ kind: 'tool', tool, size, ray: this.#rayAt(this.current, point) });
    if (!id) showHint('There is only sky there. Click on the ground or on an object.');
    else if (!scene.playhead.direction) showHint('Placed. Play to see what comes of it.');
  }

  lookAtSelected(): void {
    const { points } = this.#outline;
    if (points.length) this.current?.viewpoint.lookAt(this.current.scene.snapshot, points.slice(-8));
    else showHint('First choose an entity that has a place.');
  }

  #name(source: Source, link: Link = {}): void {
    document.title = `${baseName(source.name)} · Reprise`;
    history.replaceState(null, '', source.files ? '.' : writeLink({ ...link, scene: source.name }));
  }

  /**
   * Loads a scene to take the open one's place. It gives nothing if that fails, if the user would rather keep their
   * changes, or if another scene has been asked for since.
   */
  async #load(source: Source, link: Link, failureTitle: string, reason: string): Promise<LiveScene | undefined> {
    this.#loading?.worker.close();
    const loading = { worker: new WorkerClient(), link };
    const { worker } = loading;
    const isWanted = (): boolean => loading === this.#loading;
    this.#loading = loading;
    try {
      await this.picker.watch(source);
      const opened = await worker.ask('open', source, this.canvas.clientWidth / this.canvas.clientHeight || 1);
      showMessage();
      // The question comes last, so that it covers changes made during the load, and is not asked for a bad file.
      if ((await this.#mayDiscardChanges(reason)) && isWanted()) {
        this.#loading = undefined;
        return new LiveScene(worker, opened);
      }
    } catch (error) {
      if (isWanted()) showFailure(failureTitle, error);
    }
    worker.close();
    // With nothing open, the file that failed stays chosen, so that it opens once it has been mended.
    if (isWanted() && this.current) this.picker.choose(this.current.source);
    return undefined;
  }

  async #mayDiscardChanges(reason: string): Promise<boolean> {
    const open = this.current;
    if (!open || !this.hasUnsavedChanges) return true;
    const choice = await askAboutChanges(reason);
    if (choice === 'save') await saveAs('replay', this, open);
    return choice === 'discard' || (choice === 'save' && !this.hasUnsavedChanges);
  }

  #show(source: Source, scene: LiveScene, view: Link, selected?: number): void {
    const names = cameraNames(scene.snapshot);
    this.current?.scene.worker.close();
    this.display.forgetScene();
    this.current = { source, scene, viewpoint: new Viewpoint(scene.opened.framing, scene.snapshot, view) };
    scene.onSkipped = ([{ tick, reason }]) =>
      showHint(`The change at ${(tick / scene.playhead.tickRate).toFixed(2)} s now has no effect: ${reason}.`);
    this.inspector.attach(scene, selected);
    this.#transport.refresh(scene);
    setOptions(
      this.#cameras,
      names.map((name) => [name, name]),
    );
    this.#cameras.hidden = names.length < 2;
    document.body.classList.add('ready');
    showMessage();
    if (scene.opened.notices.length) showHint(scene.opened.notices.join(' '));
  }

  #frame(time: number): void {
    requestAnimationFrame((next) => this.#frame(next));
    const elapsed = (time - this.#lastFrame) / 1000;
    this.#lastFrame = time;
    const open = this.current;
    if (!open) return;
    const { scene, viewpoint } = open;
    scene
      .update(elapsed)
      .catch((error) => open === this.current && showHint(`The simulation stopped: ${messageOf(error)}`));
    const { snapshot } = scene;
    const camera = viewpoint.cameraAt(snapshot);
    this.display.show(snapshot, camera).catch((error) => {
      scene.playhead.direction = 0;
      showFailure('Drawing failed', error);
    });
    // This reads the canvas's size, which would force a layout if it came after the panels' changes.
    this.#outline.refresh(snapshot, this.inspector.selected, camera, this.canvas);
    this.#transport.refresh(scene);
    this.inspector.refresh();
    element('undo').toggleAttribute('disabled', scene.edits.undoCount === 0);
    element('redo').toggleAttribute('disabled', scene.edits.redoCount === 0);
    const name = viewpoint.view.camera;
    if (name && this.#cameras.value !== name) this.#cameras.value = name;
  }

  /** While it plays, the address has no time, and so opens playing. */
  #refreshAddress(): void {
    if (!this.current || this.current.source.files) return;
    const { link } = this;
    const search = writeLink(this.current.scene.playhead.direction ? { ...link, time: undefined } : link);
    if (search !== location.search) history.replaceState(null, '', search);
  }

  #screenPointOf({ clientX, clientY }: MouseEvent): ScreenPoint {
    return [clientX / this.canvas.clientWidth, clientY / this.canvas.clientHeight];
  }

  #rayAt({ scene, viewpoint }: OpenScene, [across, down]: ScreenPoint): Ray {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    return cameraRay(viewpoint.cameraAt(scene.snapshot), width, height, across * width, down * height);
  }
}
