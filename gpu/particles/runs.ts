import type { RunSink } from '../../queries/effects/cues.ts';
import { GrowingBuffer } from '../core/device/growing-buffer.ts';
import { wordsOf } from '../core/device/structs.ts';
import { Run } from './records.ts';
import type { StoredLayer } from './store.ts';

const words = wordsOf(Run);

/** What a frame may still take on. */
export interface Room {
  slots: number;
  /** In the unit of a layer's `cost`. */
  cost: number;
  /** The slots that there was no room for. */
  leftOut: number;
}

/** Runs for one dispatch of evaluate.wesl. */
export class RunList implements RunSink {
  slots = 0;
  /** What the next runs are of. */
  emitter = 0;
  layer!: StoredLayer;
  room!: Room;
  readonly buffer: GrowingBuffer;

  constructor(device: GPUDevice, label: string) {
    this.buffer = new GrowingBuffer(device, label);
  }

  get count(): number {
    return this.buffer.length / Run.size;
  }

  reset(room: Room): void {
    this.buffer.truncate(0);
    this.slots = 0;
    this.room = room;
  }

  add(
    kind: number,
    count: number,
    number: number,
    salt: number,
    age: number,
    rate: number,
    slope: number,
    progress: number,
  ): void {
    const { room, buffer } = this;
    const { cue } = this.layer;
    const slots = Math.min(count * cue.slots, room.slots, Math.floor(room.cost / cue.plan.cost));
    room.leftOut += count * cue.slots - slots;
    if (!(slots > 0)) return;
    room.slots -= slots;
    room.cost -= slots * cue.plan.cost;
    const at = buffer.extend(Run.size) / 4;
    const { u32, f32 } = buffer.views;
    u32[at + words.firstSlot] = this.slots;
    u32[at + words.emitter] = this.emitter;
    u32[at + words.layer] = this.layer.number;
    u32[at + words.kind] = kind;
    u32[at + words.number] = number;
    u32[at + words.salt] = salt;
    f32[at + words.age] = age;
    f32[at + words.rate] = rate;
    f32[at + words.slope] = slope;
    f32[at + words.progress] = progress;
    this.slots += slots;
  }

  /** Adds the runs of another list after its own. */
  append(other: RunList): void {
    const start = this.buffer.extend(other.buffer.length) / 4;
    const { u32 } = this.buffer.views;
    u32.set(other.buffer.views.u32.subarray(0, other.buffer.length / 4), start);
    for (let at = start + words.firstSlot; at < this.buffer.length / 4; at += Run.size / 4) u32[at] += this.slots;
    this.slots += other.slots;
  }
}
