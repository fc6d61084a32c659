import { type Area, areaAround, placeOnGrid, vectorToGrid } from '../../../components/flow/frame.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { strand, strandStride } from '../../../queries/flow/falls.ts';
import type { FlowGrid } from '../grid/grid.ts';
import { snapHeight } from '../ground.ts';
import { boilReach, plunge, plungeRadii } from './plunge.ts';
import type { Surroundings } from './surroundings.ts';

/** What holds for all of a grid's falling water in one tick. */
export interface FlightConditions {
  readonly seconds: number;
  readonly gravity: number;
  readonly foaming: number;
  /** Metres from the grid's level down to where its bed lies if no solid is there. */
  readonly depth: number;
  readonly surroundings: Surroundings;
}

/** A strand that has come over another flowing body, and is now that one's. */
export interface Handover {
  readonly to: number;
  readonly values: readonly number[];
}

/** Water joins a strand for this many seconds. */
export const strandSeconds = 0.1;

/** Water that has met nothing after this many seconds is gone. Solids are looked for in chords of the second figure. */
const longestFlight = 10;
const chordSeconds = 0.25;

/** Moves the strands of one grid through a tick, and lands them. */
export class Flight {
  readonly handovers: Handover[] = [];
  /** The rows of the strands that are left. */
  readonly kept: number[] = [];

  constructor(
    private readonly grid: FlowGrid,
    private readonly conditions: FlightConditions,
  ) {}

  /** Changes `values`, which is one strand's row. */
  move(values: number[]): void {
    const { seconds } = this.conditions;
    values[strand.headAge] += seconds;
    values[strand.tailAge] += seconds;
    const point = this.#pointAt(values, values[strand.headAge]);
    const place = this.#placeOnGrid(point);
    const isKept = place ? this.#overGrid(values, point, place) : this.#beyondGrid(values, point);
    if (isKept && values[strand.volume] > 0) for (let at = 0; at < strandStride; at++) this.kept.push(values[at]);
  }

  #pointAt(values: readonly number[], age: number): vec3.Vec3 {
    return [
      values[strand.x] + values[strand.velocityX] * age,
      values[strand.y] - 0.5 * this.conditions.gravity * age * age,
      values[strand.z] + values[strand.velocityZ] * age,
    ];
  }

  /** `undefined` for a point that is not over the grid. */
  #placeOnGrid(point: vec3.ReadonlyVec3): vec3.Vec2 | undefined {
    const { frame } = this.grid;
    const place = placeOnGrid(frame, point[0], point[2]);
    const isInside =
      place[0] >= 0 &&
      place[1] >= 0 &&
      place[0] < frame.columns * frame.cellSize[0] &&
      place[1] < frame.rows * frame.cellSize[1];
    return isInside ? place : undefined;
  }

  #overGrid(values: number[], point: vec3.Vec3, place: vec3.Vec2): boolean {
    const { grid, conditions } = this;
    const { frame } = grid;
    const row = Math.min(Math.floor(place[1] / frame.cellSize[1]), frame.rows - 1);
    const column = Math.min(Math.floor(place[0] / frame.cellSize[0]), frame.columns - 1);
    const height = point[1] - frame.center[1];
    const bed = grid.bed.get(row, column);
    // Where no solid is under it, the grid's own bottom does not stop water that has other water to fall into.
    const isBottomless = bed === Math.fround(snapHeight(-conditions.depth));
    if (isBottomless && conditions.surroundings.receiverUnder(point[0], frame.center[1] + bed, point[2]))
      return height > bed || this.#beyondGrid(values, point);
    if (height > Math.max(bed, grid.top)) return true;
    const before = this.#pointAt(values, Math.max(values[strand.headAge] - conditions.seconds, 0));
    if (bed > before[1] - frame.center[1] && (values[strand.velocityX] || values[strand.velocityZ])) {
      // It has struck the side of something, and drops from there.
      [values[strand.x], values[strand.z]] = [before[0], before[2]];
      values[strand.velocityX] = values[strand.velocityZ] = values[strand.brink] = 0;
      return true;
    }
    const level = bed + grid.displaced.get(row, column) + grid.depth.get(row, column);
    if (height > level) return true;
    const fall = values[strand.y] - point[1];
    const speed = conditions.gravity * values[strand.headAge];
    const velocity = vectorToGrid(frame, values[strand.velocityX], values[strand.velocityZ]);
    plunge(grid, { place, velocity, level, volume: this.#land(values), fall, speed }, conditions.foaming);
    return true;
  }

  /** Gives false if another flowing body has taken the strand. */
  #beyondGrid(values: number[], point: vec3.Vec3): boolean {
    const { surroundings, seconds } = this.conditions;
    const before = this.#pointAt(values, Math.max(values[strand.headAge] - seconds, 0));
    const receiver = surroundings.receiverUnder(point[0], before[1], point[2]);
    if (receiver?.flows) {
      // One that water is still joining waits, or each tick's water would be a strand of its own.
      const next = this.#pointAt(values, values[strand.headAge] + 2 * seconds);
      if (values[strand.brink] && next[1] > receiver.height) return true;
      values[strand.brink] = values[strand.endAge] = 0;
      this.handovers.push({ to: receiver.id, values: [...values] });
      return false;
    }
    values[strand.endAge] ||= this.#ageAtSolid(values);
    if (values[strand.headAge] >= values[strand.endAge] || (receiver && point[1] <= receiver.height))
      this.#land(values);
    return true;
  }

  #ageAtSolid(values: readonly number[]): number {
    for (let age = Math.max(values[strand.headAge] - this.conditions.seconds, 0); age < longestFlight; ) {
      const span = chordSeconds * Math.max(age, 1);
      const from = this.#pointAt(values, age);
      const chord = vec3.subtract(this.#pointAt(values, age + span), from);
      const length = vec3.length(chord);
      const distance = length > 0 ? this.conditions.surroundings.distanceToSolid(from, chord, length) : Infinity;
      if (distance <= length) return age + (span * distance) / length + Number.EPSILON;
      age += span;
    }
    return longestFlight;
  }

  /** Takes a tick's worth of water off a strand's head, and gives its volume. */
  #land(values: number[]): number {
    const { seconds } = this.conditions;
    const span = values[strand.headAge] - values[strand.tailAge];
    const landed = values[strand.volume] * (span > 1.5 * seconds ? seconds / span : 1);
    values[strand.volume] -= landed;
    values[strand.headAge] -= seconds;
    values[strand.isLanding] = 1;
    values[strand.brink] = 0;
    return landed;
  }
}

/** The cells that strands can land in within the next tick. */
export function landingAreas({ frame, falls }: FlowGrid, seconds: number): Area[] {
  const { strands } = falls;
  const areas: Area[] = [];
  const reach = (boilReach * plungeRadii.most + 1) * Math.max(...frame.cellSize);
  for (let at = 0; at < strands.length; at += strandStride) {
    const age = strands[at + strand.headAge] + seconds;
    const x = strands[at + strand.x] + strands[at + strand.velocityX] * age;
    const z = strands[at + strand.z] + strands[at + strand.velocityZ] * age;
    areas.push(areaAround(frame, placeOnGrid(frame, x, z), reach));
  }
  return areas;
}
