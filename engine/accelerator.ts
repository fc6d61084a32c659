import { refuseValue } from './error.ts';

/** Other hardware that `world.advance` may use. It changes no result, and so is no part of the state. */
export interface Accelerator {
  /** Resolves once it has been built and tested, and says whether it can be used. It never rejects. */
  readonly ready: Promise<boolean>;
  /** Worlds that use it go on without it. */
  dispose(): void;
}

export function checkAccelerator(given: Accelerator | undefined): Accelerator | undefined {
  if (given === undefined || given?.ready instanceof Promise) return given;
  throw refuseValue(['accelerator'], given, 'what createAccelerator or `await createHeadlessAccelerator()` gave');
}
