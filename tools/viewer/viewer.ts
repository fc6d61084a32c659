import { type Camera, readSnapshot } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { emptySceneText } from '../scene/stages.ts';
import type { Display } from './display.ts';
import { Editor } from './editing/editor.ts';
import { EffectEditor } from './editing/effect-editor.ts';
import { baseName, kindOfFile, opensAlone, sourcesAmong } from './file-kinds.ts';
import { Flight } from './flight.ts';
import { watchGestures } from './gestures.ts';
import { followLink, type Link, writeLink } from './link.ts';
import { LiveScene } from './live-scene.ts';
import type { Orbit } from './orbit.ts';
import { attempt, messageOf, showFailure, showHint, showMessage, togglePanel } from './page.ts';
import { ActionBar } from './panels/action-bar.ts';
import { askInDialog } from './panels/dialogs.ts';
import { EffectPanel } from './panels/effect-panel.ts';
import { EventLane } from './panels/event-lane.ts';
import { Gizmo } from './panels/gizmo.ts';
import { Inspector } from './panels/inspector.ts';
import { Outline } from './panels/outline.ts';
import type { ScenePicker } from './panels/scene-picker.ts';
import { Status } from './panels/status.ts';
import { Transport } from './panels/transport.ts';
import { TypingWatcher } from './panels/typing.ts';
import type { PictureSettings } from './picture-settings.ts';
import type { DroppedFile, Ray, Source } from './protocol.ts';
import { save } from './saving.ts';
import { createScene } from './server.ts';
import { actions } from './simulation/actions.ts';
import { askAboutChanges } from './unsaved-changes.ts';
import { cameraNames, Viewpoint } from './viewpoint.ts';
import { WorkerClient } from './worker-client.ts';

/** Milliseconds between changes of the page's address. Safari allows a hundred in half a minute. */
const addressInterval = 500;

export interface OpenScene {
  readonly source: Source;
  readonly scene: LiveScene;
  readonly editor: Editor;
  readonly effects: EffectEditor;
  readonly viewpoint: Viewpoint;
}

/** A point on the picture, as fractions of its width and height. */
type ScreenPoint = readonly [across: number, down: number];

/** Connects the page's panels and its picture to whichever scene is open. */
export class Viewer {
  readonly actionBar = new ActionBar();
  readonly typing = new TypingWatcher();
  readonly flight = new Flight();
  readonly effectPanel = new EffectPanel();
  readonly inspector = new Inspector(async (...field) => {
    await this.current?.effects.openField(...field);
    togglePanel('effects', true);
  });
  readonly gizmo = new Gizmo(
    (event) => this.rayAt(this.#screenPointOf(event)),
    () => this.actionBar.snap,
  );
  readonly display: Display;
  current: OpenScene | undefined;
  readonly #transport = new Transport();
  readonly #events = new EventLane((key) => this.#select(key));
  readonly #outline = new Outline();
  readonly #status = new Status((camera) => this.current?.viewpoint.reset(camera));
  /** The worker of the scene that is on its way, and the link that it is to open at. */
  #loading: { readonly worker: WorkerClient; readonly link: Link } | undefined;
  #lastFrame = 0;

  constructor(
    private readonly settings: PictureSettings,
    private readonly canvas: HTMLCanvasElement,
    readonly picker: ScenePicker,
  ) {
    this.display = settings.display;
    watchGestures(
      canvas,
      () => this.orbit,
      () => this.flight.isOn,
      (event) => attempt(() => this.useTool(this.#screenPointOf(event), event)),
    );
    settings.onChange = () => this.#refreshAddress();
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
    const { tick, tickRate, range } = scene.playhead;
    const loop = range && scene.playhead.limits.map((end) => end / tickRate);
    return { scene: source.name, time: tick / tickRate, loop, ...viewpoint.view, settings: this.settings.changed };
  }

  get hasUnsavedChanges(): boolean {
    return this.typing.isTyping || Boolean(this.current?.editor.hasUnsavedChanges);
  }

  /**
   * Opens a scene, and says whether it did. The open one stays until then, and if this fails or the user declines.
   * `faults` has what is already known to be wrong with the link.
   */
  async open(source: Source, link: Link = {}, faults: readonly string[] = []): Promise<boolean> {
    showMessage('Loading', source.name);
    const reason = `Opening ${baseName(source.name)} discards them.`;
    const editor = await this.#load(source, link, 'This file did not load', reason);
    if (!editor) return false;
    const { playhead, snapshot } = editor.scene;
    const laterCameras = editor.level?.items.flatMap(({ patch }) => (patch.camera ? `${patch.name}` : [])) ?? [];
    const allFaults = [...faults, ...followLink(link, playhead, [...cameraNames(snapshot), ...laterCameras])];
    if (link.time === undefined && !matchMedia('(prefers-reduced-motion: reduce)').matches) playhead.direction = 1;
    history.replaceState(null, '', source.files ? '.' : writeLink({ ...link, scene: source.name }));
    const { effects } = this.#show(source, editor, link);
    if (allFaults.length > 0) showFailure('The link cannot be followed exactly', allFaults.join('\n'));
    if (kindOfFile(source.name) !== 'effect') return true;
    togglePanel('effects', true);
    await effects.open(effects.files[0]);
    if (link.time === undefined && playhead.direction) await effects.loop();
    return true;
  }

  /** Reads a scene again, and shows it at the same time and view. If it is now bad, the old one stays. */
  async reload(source: Source): Promise<void> {
    const old = this.current;
    if (old?.source.name !== source.name) return void (await this.open(source, this.#loading?.link));
    const reason = `${source.name} has changed on disk, and reloading it discards them.`;
    const editor = await this.#load(
      source,
      {},
      'The saved file did not load, so this is the one before',
      reason,
      old.editor,
    );
    if (!editor) return;
    const { scene } = editor;
    const { speed, loops, range, direction, tick, tickRate } = old.scene.playhead;
    const wanted = Math.round((tick / tickRate) * scene.playhead.tickRate);
    // The playhead may stand in the time that an edit had added.
    scene.playhead.end = Math.max(scene.playhead.end, wanted);
    Object.assign(scene.playhead, { speed, loops, range, direction }).seek(wanted);
    const [before, now] = [old.scene, scene].map(({ snapshot }) => readSnapshot(snapshot));
    editor.selected = old.editor.selected.map((id) => (id > 0 && now.find(before.nameOf(id) ?? '')) || id);
    showHint(
      `Reloaded ${source.name}${old.editor.hasUnsavedChanges && !editor.hasUnsavedChanges ? ', without the edits made here' : ''}.`,
    );
    const { effects } = this.#show(source, editor, old.viewpoint.view);
    if (effects.files.includes(old.effects.src as string)) await effects.open(old.effects.src as string);
  }

  /** Starts an empty scene: as a file beside the served one if there is that, and otherwise in the page alone. */
  async startScene(): Promise<void> {
    const typed = (await askInDialog('naming'))?.get('name');
    if (!typed) return;
    const name = `${typed}`.trim().replace(/(\.json)?$/i, '.json');
    if (this.picker.canCreate) await createScene(name);
    const files = [{ path: name, content: new Blob([emptySceneText]) }];
    const source = this.picker.canCreate ? { name } : { name, files };
    if (!(await this.open(source, { time: 0 }))) return;
    if (source.files) this.picker.addDropped([source]);
    this.actionBar.choose('move');
    togglePanel('inspector', true);
    showHint('N adds things. Drop a model, a height map or a sky to use it.');
  }

  /** A model, an effect, a height map or a sky that is dropped on the picture joins the scene. Anything else is opened. */
  async takeFiles(files: readonly DroppedFile[], event?: MouseEvent): Promise<void> {
    if (files.length === 0) return;
    const editor = event && !opensAlone(files) ? this.current?.editor : undefined;
    const report = event && (await editor?.importFiles(files, this.rayAt(this.#screenPointOf(event))));
    if (report) {
      if (editor?.selected.length) togglePanel('inspector', true);
      return showHint(report);
    }
    const sources = await sourcesAmong(files);
    if (sources.length > 1) this.picker.addDropped(sources);
    if (await this.open(sources[0])) this.picker.addDropped(sources);
  }

  async useTool(point: ScreenPoint, { altKey = false, shiftKey = false } = {}): Promise<void> {
    if (!this.current) return;
    const { scene, editor } = this.current;
    const { tool, size } = this.actionBar.chosen;
    if (altKey || !actions[tool])
      return this.#select(await this.display.pick(scene.snapshot, this.#camera, point), shiftKey);
    if (!(await editor.useTool(tool, size, this.rayAt(point))))
      showHint('There is only sky there. Click on the ground or on an object.');
    else if (!scene.playhead.direction) showHint('Placed. Play to see what comes of it.');
  }

  lookAtSelected(): void {
    const { points } = this.#outline;
    if (points.length) this.current?.viewpoint.lookAt(this.current.scene.snapshot, points);
    else showHint('First choose an entity that has a place.');
  }

  rayAt([across, down]: ScreenPoint): Ray {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    return cameraRay(this.#camera, width, height, across * width, down * height);
  }

  get #camera(): Camera {
    const { scene, viewpoint } = this.current as OpenScene;
    return viewpoint.cameraAt(scene.snapshot);
  }

  /** Chooses one thing, or with 0 nothing. With `toggles`, it joins or leaves those that are chosen. */
  #select(key: number, toggles = false): void {
    const { editor } = this.current as OpenScene;
    const others = toggles ? editor.selected.filter((other) => other !== key) : [];
    editor.selected = key && !(toggles && editor.selected.includes(key)) ? [...others, key] : others;
    if (key) togglePanel('inspector', true);
  }

  /**
   * Loads a scene to take the open one's place. It gives nothing if that fails, if the user would rather keep their
   * changes, or if another scene has been asked for since. The edits of `earlier` are kept if they still apply.
   */
  async #load(
    source: Source,
    link: Link,
    failureTitle: string,
    reason: string,
    earlier?: Editor,
  ): Promise<Editor | undefined> {
    this.#loading?.worker.close();
    const loading = { worker: new WorkerClient(), link };
    const { worker } = loading;
    const isWanted = (): boolean => loading === this.#loading;
    this.#loading = loading;
    try {
      await this.picker.watch(source);
      const opened = await worker.ask('open', source, this.canvas.clientWidth / this.canvas.clientHeight || 1);
      const editor = new Editor(new LiveScene(worker, opened));
      showMessage();
      const isResumed = earlier !== undefined && (await editor.resume(earlier));
      // The question comes last, so that it covers changes made during the load, and is not asked for a bad file.
      if ((isResumed || (await this.#mayDiscardChanges(reason, earlier !== undefined))) && isWanted()) {
        this.#loading = undefined;
        return editor;
      }
    } catch (error) {
      if (isWanted()) showFailure(failureTitle, error);
    }
    worker.close();
    // With nothing open, the file that failed stays chosen, so that it opens once it has been mended.
    if (isWanted() && this.current) this.picker.choose(this.current.source);
    return undefined;
  }

  async #mayDiscardChanges(reason: string, isReload: boolean): Promise<boolean> {
    const open = this.current;
    if (!open || !this.hasUnsavedChanges) return true;
    const choice = await askAboutChanges(reason, isReload ? 'Download them first' : 'Save them first');
    if (choice === 'save') await save(open.editor.level && isReload ? 'zip' : 'usual', this, open);
    return choice === 'discard' || (choice === 'save' && !this.hasUnsavedChanges);
  }

  #show(source: Source, editor: Editor, view: Link): OpenScene {
    const { scene } = editor;
    this.current?.scene.worker.close();
    this.display.forgetScene();
    const viewpoint = new Viewpoint(scene.opened.framing, scene.snapshot, view);
    this.current = { source, scene, editor, effects: new EffectEditor(editor), viewpoint };
    scene.onSkipped = ([{ tick, reason }]) =>
      showHint(`The change at ${(tick / scene.playhead.tickRate).toFixed(2)} s now has no effect: ${reason}.`);
    this.#transport.refresh(editor);
    this.#status.refresh(source, editor, viewpoint);
    document.body.classList.add('ready');
    showMessage();
    if (scene.opened.notices.length) showHint(scene.opened.notices.join(' '));
    return this.current;
  }

  #frame(time: number): void {
    requestAnimationFrame((next) => this.#frame(next));
    const elapsed = (time - this.#lastFrame) / 1000;
    this.#lastFrame = time;
    const open = this.current;
    if (!open) return;
    const { source, scene, editor, effects, viewpoint } = open;
    this.flight.advance(() => this.orbit, elapsed);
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
    const { clientWidth, clientHeight } = this.canvas;
    this.#outline.refresh(snapshot, editor.selected, camera, clientWidth, clientHeight);
    this.gizmo.refresh(editor, this.actionBar.dragTool, camera, clientWidth, clientHeight);
    this.#transport.refresh(editor);
    this.#events.refresh(editor);
    this.#status.refresh(source, editor, viewpoint);
    // Showing new values would overwrite what is being typed.
    if (this.typing.isTyping) return;
    this.inspector.refresh(editor);
    this.effectPanel.refresh(effects);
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
}
