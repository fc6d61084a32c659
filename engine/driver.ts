import { refuseValue } from './error.ts';
import type { WorldEvent } from './events.ts';
import { field, type Inputs } from './fields/field.ts';
import { parseField, parseFields } from './fields/parse.ts';
import { refuseExtraArguments } from './misuse.ts';

const driverFields = {
  speed: field.number({ default: 1, min: 0, max: 1000, description: 'World seconds per real second' }),
  paused: field.boolean({ default: false }),
  maxCatchUp: field.number({
    default: 0.25,
    min: 0.001,
    unit: 's',
    description: 'The most real time that one update makes up for',
  }),
};

const elapsedField = field.number({ min: 0, unit: 's' });

/** Without this, sixty updates of 1/60 s could fall a rounding error short of sixty ticks. */
const tickTolerance = 1e-9;

export type DriverOptions = Inputs<typeof driverFields>;

interface Stepped {
  readonly tickRate: number;
  readonly events: readonly WorldEvent[];
  step(): void;
}

export interface DriverUpdate {
  readonly ticks: number;
  /** For `world.snapshot(alpha)`. */
  readonly alpha: number;
  /** Of all those ticks. */
  readonly events: readonly WorldEvent[];
  /** Real seconds that were let go after a stall. */
  readonly dropped: number;
}

/** Turns a game's uneven frame times into fixed ticks. It reads no clock: the caller says how long has passed. */
export class Driver {
  paused: boolean;
  #speed: number;
  readonly #maxCatchUp: number;
  /** The part of a tick that has passed but not been stepped. */
  #owed = 0;

  constructor(
    private readonly world: Stepped,
    options: DriverOptions = {},
  ) {
    if (typeof world?.step !== 'function') throw refuseValue(['world'], world, 'what `await createWorld()` gave');
    ({
      paused: this.paused,
      speed: this.#speed,
      maxCatchUp: this.#maxCatchUp,
    } = parseFields(driverFields, options, []));
  }

  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    this.#speed = parseField(driverFields.speed, speed, ['speed']) as number;
  }

  /** Steps the world by `elapsed` real seconds. */
  update(elapsed: number): DriverUpdate {
    refuseExtraArguments('driver.update', 1, arguments);
    parseField(elapsedField, elapsed, ['elapsed']);
    const counted = this.paused ? 0 : Math.min(elapsed, this.#maxCatchUp);
    const due = this.#owed + counted * this.#speed * this.world.tickRate;
    const ticks = Math.floor(due + tickTolerance);
    this.#owed = Math.max(due - ticks, 0);
    const events = Array.from({ length: ticks }, () => {
      this.world.step();
      return this.world.events;
    }).flat();
    return { ticks, alpha: this.#owed, events, dropped: this.paused ? 0 : elapsed - counted };
  }
}

export function createDriver(world: Stepped, options?: DriverOptions): Driver {
  refuseExtraArguments('createDriver', 2, arguments);
  return new Driver(world, options);
}
