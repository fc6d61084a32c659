// Runs the kernel on the CPU: for lights, decals and volumes, and for `sampleParticles`.
import { airOf } from '../../components/air.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { isWet } from '../water/surface.ts';
import { type Waters, watersOf } from '../water/waters.ts';
import type { RunSink } from './cues.ts';
import type { Emitter, Weather } from './emitter.ts';
import { groundAt, type Landscape, particleGrounds } from './grounds.ts';
import { driftEntries, strongestGust } from './gusts.ts';
import { effectHistories } from './history.ts';
import { shallow } from './kernel/contacts.wesl';
import { createKernel as createFittingKernel } from './kernel/fitting.wesl';
import { never } from './kernel/maths.wesl';
import { createKernel, type Particle, type Run, type Sources } from './kernel/particle.wesl';
import { createKernel as createPastKernel } from './kernel/past.wesl';
import { ringFitting } from './kernel/records.wesl';
import { type Obstacles, obstaclesOf } from './obstacles.ts';
import { knotCount, pathEntries } from './paths.ts';
import type { EffectTable } from './tables.ts';

/** The table is made of several arrays here. The top bits of a place in it say which. */
const blockShift = 24;
const [keyBlock, pathBlock, driftBlock, firstSurfaceBlock] = [0, 1, 2, 3];

export function weatherOf(reader: Reader<Component>): Weather {
  const { wind } = airOf(reader);
  const { time, gravity, timeOffset = 0 } = reader;
  const now = time + timeOffset;
  return {
    gravity,
    wind,
    time,
    now,
    drifts: driftEntries(reader.viewResource(effectHistories)?.gusts, wind, time, now),
  };
}

export const strongestWindOf = ({ wind, drifts }: Weather): number =>
  Math.max(vec3.length(wind), strongestGust(drifts));

/** The height of the water that an emitter's particles fall into, from the emitter. What starts deep in it stays in it. */
export function waterLevelUnder(waters: Waters, { collides, position, cause }: Emitter): number {
  if (!collides || cause.meets === 'floor' || waters.surfaces.length === 0) return -never;
  const level = waters.findAt(position) && isWet(waters.found) ? waters.found.height - position[1] : never;
  return level < shallow ? level : -never;
}

export class Evaluator implements RunSink {
  readonly #blocks: (Float64Array | undefined)[] = [];
  #grounds: readonly Landscape[] = [];
  #emitter!: Emitter;
  readonly #sources: Sources = {
    conditions: { gravity: [0, 0, 0], wind: [0, 0, 0], firstGust: driftBlock << blockShift, gustCount: 0 },
    emitters: [],
    layers: [],
    tableAt: (index) => {
      const block = this.#blocks[index >>> blockShift] as Float64Array;
      const at = 4 * (index & ((1 << blockShift) - 1));
      return [block[at], block[at + 1], block[at + 2], block[at + 3]];
    },
    obstacleAt: (index) => {
      const { entries } = this.#emitter.obstacles as Obstacles;
      return [entries[4 * index], entries[4 * index + 1], entries[4 * index + 2], entries[4 * index + 3]];
    },
    groundAt: (_, index, position) =>
      groundAt(this.#grounds[index], vec3.add(this.#emitter.position, position as vec3.Vec3)),
  };
  readonly #kernel = createKernel(this.#sources);
  readonly #past = createPastKernel(this.#sources);
  readonly #fitting = createFittingKernel(this.#sources);
  #now = 0;
  #layer = 0;
  #room = 0;
  #table!: EffectTable;
  #visit!: (particle: Particle, table: EffectTable) => void;

  setWorld({ gravity, wind, drifts, now }: Weather, grounds: readonly Landscape[]): void {
    Object.assign(this.#sources.conditions, { gravity, wind, gustCount: drifts.length / 4 });
    this.#blocks[driftBlock] = drifts;
    this.#grounds = grounds;
    this.#now = now;
  }

  /** The emitter must have been advanced to the world's moment. */
  setEmitter(emitter: Emitter): void {
    const { record, cause, position, settlesAt } = emitter;
    const path = this.#now < settlesAt ? cause.path : undefined;
    this.#emitter = emitter;
    this.#blocks[pathBlock] = path && pathEntries(path, position, this.#now);
    this.#sources.emitters = [
      path ? { ...record, firstKnot: pathBlock << blockShift, knotCount: knotCount(path) } : record,
    ];
  }

  /** Brings an emitter to a world's moment and surroundings, and takes it up. Returns false if nothing of it shows. */
  begin(reader: Reader<Component>, emitter: Emitter): boolean {
    const [weather, grounds] = [weatherOf(reader), particleGrounds(reader)];
    if (!emitter.advance(weather)) return false;
    emitter.findObstacles(obstaclesOf(reader), vec3.length(weather.gravity), strongestWindOf(weather));
    emitter.meet(grounds);
    emitter.record.waterLevel = waterLevelUnder(watersOf(reader), emitter);
    this.setWorld(weather, grounds);
    this.setEmitter(emitter);
    return true;
  }

  /** How far the wind has blown the emitter's particles in the last seconds. */
  driftSince(seconds: number): vec3.Vec3 {
    return this.#past.driftSince(0, seconds) as vec3.Vec3;
  }

  /** Visits the live particles of one layer, from at most `mostSlots`. Their positions are from the emitter. */
  forEach(layer: number, mostSlots: number, visit: (particle: Particle, table: EffectTable) => void): void {
    this.#layer = layer;
    this.#room = mostSlots;
    this.#visit = visit;
    this.#emitter.addRuns(layer, this, this.#begin);
  }

  readonly #begin = (table: EffectTable): void => {
    this.#table = table;
  };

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
    const table = this.#table;
    const { records, keys, surfaces, cues } = table;
    this.#blocks[keyBlock] = keys;
    this.#sources.layers = !surfaces.some(Boolean)
      ? records
      : records.map((record, index) => {
          this.#blocks[firstSurfaceBlock + index] = surfaces[index];
          return { ...record, firstTriangle: (firstSurfaceBlock + index) << blockShift };
        });
    const run: Run = { firstSlot: 0, emitter: 0, layer: this.#layer, kind, number, salt, age, rate, slope, progress };
    const slots = Math.min((count * cues[this.#layer].slots) / records[this.#layer].parts, this.#room);
    this.#room -= slots;
    for (let slot = 0; slot < slots; slot++) {
      const particle = this.#kernel.particleOf(run, slot);
      if (particle.lifetime <= 0) continue;
      // Only the GPU has the sectors of a ring.
      const isFitted = this.#emitter.obstacles && records[this.#layer].fitting !== ringFitting;
      this.#visit(isFitted ? this.#fitting.fitted(0, this.#layer, particle) : particle, table);
    }
  }
}
