import type { vec3 } from '../../engine/math/index.ts';
import type { Emitter, Weather } from '../../queries/effects/emitter.ts';
import { knotCount, pathEntries } from '../../queries/effects/paths.ts';
import type { EffectTable } from '../../queries/effects/tables.ts';
import { GrowingBuffer } from '../core/device/growing-buffer.ts';
import { type ScalarViews, wordsOf } from '../core/device/structs.ts';
import type { Frame } from '../core/graph/frame.ts';
import { pixelSize } from '../core/view.ts';
import { effectSettings } from '../effects/settings.ts';
import { Emitter as EmitterRecord } from './records.ts';
import { type Room, RunList } from './runs.ts';
import { type StoredLayer, TableStore } from './store.ts';

const words = wordsOf(EmitterRecord);

/** The most specks in a frame, and the most that all its particles may cost to work out. */
const mostSpecks = 2 ** 25;
const mostCost = 2 ** 28;
/** A layer is drawn as specks while its particles are under this many pixels across, where its effect is. */
const widestSpeck = 12;

function writeLasting({ f32, u32 }: ScalarViews, at: number, record: Emitter['record']): void {
  for (let axis = 0; axis < 3; axis++) {
    f32[at + words.rotation + axis] = record.rotation[axis];
    f32[at + words.scale + axis] = record.scale[axis];
    f32[at + words.velocity + axis] = record.velocity[axis];
    f32[at + words.wind + axis] = record.wind[axis];
    f32[at + words.anchor + axis] = record.anchor[axis];
  }
  f32[at + words.rotation + 3] = record.rotation[3];
  u32[at + words.seed] = record.seed;
  u32[at + words.hasOwnWind] = record.hasOwnWind;
  u32[at + words.jumps] = record.jumps;
}

/** Turns a frame's emitters into what evaluate.wesl reads. */
export class Gathering {
  readonly store: TableStore;
  readonly emitters: GrowingBuffer;
  /** The runs that are sorted, of which those that cast shadows come first. */
  readonly sorted: RunList;
  readonly specks: RunList;
  casterSlots = 0;
  leftOut = 0;
  /** The emitters that have a layer which casts a shadow. */
  casters: Emitter[] = [];
  /** Whether any sorted layer hides what is behind it, and whether any has its own WGSL. */
  hidesLight = false;
  hasShaders = false;
  readonly #shadowless: RunList;
  #written: readonly Emitter[] = [];

  constructor(device: GPUDevice) {
    this.store = new TableStore(device);
    this.emitters = new GrowingBuffer(device, 'emitters');
    this.sorted = new RunList(device, 'sorted runs');
    this.specks = new RunList(device, 'runs of specks');
    this.#shadowless = new RunList(device, 'runs that cast no shadow');
  }

  /** Lists the runs of emitters, in order, for as long as there is room. */
  listRuns(frame: Frame, emitters: readonly Emitter[], mostSorted: number): void {
    const { store, sorted, specks } = this;
    const { view } = frame;
    const { sparks } = frame.settings(effectSettings);
    const rooms = [mostSorted, mostSpecks].map((slots): Room => ({ slots, cost: mostCost / 2, leftOut: 0 }));
    sorted.reset(rooms[0]);
    this.#shadowless.reset(rooms[0]);
    specks.reset(rooms[1]);
    this.casters = [];
    this.hidesLight = this.hasShaders = false;
    let lastTable: EffectTable | undefined;
    let newest: readonly (StoredLayer | undefined)[] = [];
    for (let number = 0; number < emitters.length; number++) {
      const emitter = emitters[number];
      const { spans, cause } = emitter;
      const { table } = spans[spans.length - 1];
      if (table !== lastTable) newest = store.layersOf(frame, table);
      lastTable = table;
      if (emitter.obstacles) store.placeOfObstacles(emitter.obstacles.entries);
      const castBefore = sorted.slots;
      // A layer's spans come in a row, so that a ribbon runs on through a change of parameters.
      for (let index = 0; index < cause.effect.layers.length; index++) {
        for (let at = 0; at < spans.length; at++) {
          const layer = (at === spans.length - 1 ? newest : store.layersOf(frame, spans[at].table))[index];
          if (!layer || (layer.isDetail && !sparks)) continue;
          const areSpecks =
            layer.speckSize !== undefined &&
            (layer.cue.plan.particles > rooms[0].slots / 2 ||
              layer.speckSize < widestSpeck * pixelSize(view, emitter.distanceFrom(view.position)));
          const list = areSpecks ? specks : layer.castsShadow ? sorted : this.#shadowless;
          list.emitter = number;
          list.layer = layer;
          layer.cue.addRuns(emitter, spans[at], list);
          this.hidesLight ||= !layer.isAdditive;
          this.hasShaders ||= layer.hasShader;
        }
      }
      if (sorted.slots > castBefore) this.casters.push(emitter);
    }
    this.casterSlots = sorted.slots;
    sorted.append(this.#shadowless);
    this.leftOut = rooms[0].leftOut + rooms[1].leftOut;
  }

  /** Writes the records of the same emitters. It is by hand, and not by `writeStructs`, since there may be thousands. */
  writeEmitters(emitters: readonly Emitter[], eye: vec3.Vec3, { now }: Weather): void {
    this.emitters.truncate(0);
    this.emitters.extend(emitters.length * EmitterRecord.size);
    const { f32, u32 } = this.emitters.views;
    for (let number = 0; number < emitters.length; number++) {
      const emitter = emitters[number];
      const { record, position, cause, settlesAt } = emitter;
      const at = (number * EmitterRecord.size) / 4;
      const path = now < settlesAt ? cause.path : undefined;
      // What an emitter never changes is still there from the last frame, if it was in the same place in the list.
      if (this.#written[number] !== emitter) writeLasting(this.emitters.views, at, record);
      for (let axis = 0; axis < 3; axis++) f32[at + words.origin + axis] = position[axis] - eye[axis];
      f32[at + words.age] = record.age;
      f32[at + words.sinceStop] = record.sinceStop;
      f32[at + words.clock] = record.clock;
      if (record.hasOwnWind) f32.set(record.drift, at + words.drift);
      if (emitter.collides) {
        f32.set(record.ownFloor, at + words.ownFloor);
        f32[at + words.waterLevel] = record.waterLevel;
        u32[at + words.grounds] = record.grounds;
      }
      u32[at + words.obstacleEntries] = record.obstacleEntries;
      if (emitter.obstacles) {
        f32.set(record.amongObstacles, at + words.amongObstacles);
        f32[at + words.obstacleClock] = record.obstacleClock;
        f32[at + words.landLevel] = record.landLevel;
        f32[at + words.ownSolid] = record.ownSolid;
        u32[at + words.firstObstacle] = this.store.placeOfObstacles(emitter.obstacles.entries);
      }
      u32[at + words.firstKnot] = path ? this.store.addPassing(pathEntries(path, position, now)) : 0;
      u32[at + words.knotCount] = path ? knotCount(path) : 0;
    }
    this.#written = emitters;
  }

  dispose(): void {
    for (const part of [this.store, this.emitters, this.sorted.buffer, this.specks.buffer]) part.dispose();
  }
}
