import { keyName } from './keyboard.ts';
import type { Orbit } from './orbit.ts';

/** Right, up and forwards. */
const directions: Readonly<Record<string, readonly [number, number, number]>> = {
  A: [-1, 0, 0],
  D: [1, 0, 0],
  Q: [0, -1, 0],
  E: [0, 1, 0],
  S: [0, 0, -1],
  W: [0, 0, 1],
};
/** Picture heights a second. */
const turnRate = 0.5;
/** The most seconds that one frame flies for, so that a stall is no leap. */
const longestFrame = 0.1;

/** Flies the camera for as long as keys are held. With Shift, they turn it. */
export class Flight {
  isOn = false;
  /** Whether each held key has Shift with it. */
  readonly #held = new Map<string, boolean>();
  /** Keys are let go of after a frame, so that the shortest press still moves the camera. */
  #released: string[] = [];

  constructor() {
    addEventListener('keyup', (event) => this.isOn && this.#released.push(keyName(event)));
    addEventListener('blur', () => this.#held.clear());
  }

  hold(key: string, isShifted: boolean): void {
    this.#held.set(key, isShifted);
    this.#released = this.#released.filter((other) => other !== key);
  }

  /** Call on every animation frame. */
  advance(orbit: () => Orbit | undefined, elapsed: number): void {
    if (!this.isOn) this.#held.clear();
    for (const [key, turns] of this.#held) {
      const [right, up, forwards] = directions[key].map((part) => part * Math.min(elapsed, longestFrame));
      if (turns) orbit()?.look(right * turnRate, -(up + forwards) * turnRate);
      else orbit()?.fly(right, up, forwards);
    }
    for (const key of this.#released.splice(0)) this.#held.delete(key);
  }
}
