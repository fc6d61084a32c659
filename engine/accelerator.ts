import { refuseValue } from './error.ts';

/** Names a kind of work that a feature can hand to an accelerator, and the interface through which it does so. */
export interface ServiceKey<Service> {
  readonly name: string;
  /** Never present: it carries the type of the service. */
  readonly service?: Service;
}

/** Other hardware that `world.advance` may use. It changes no result, and so is no part of the state. */
export interface Accelerator {
  /** Resolves once it has been built and tested, and says whether it can be used. It never rejects. */
  readonly ready: Promise<boolean>;
  /** What it offers for one kind of work; `undefined` if it does not do that, or is not in use now. */
  serviceFor<Service>(key: ServiceKey<Service>): Service | undefined;
  /** Worlds that use it go on without it. */
  dispose(): void;
}

export function checkAccelerator(given: Accelerator | undefined): Accelerator | undefined {
  if (given === undefined || (given?.ready instanceof Promise && typeof given.serviceFor === 'function')) return given;
  throw refuseValue(['accelerator'], given, 'what createAccelerator or `await createHeadlessAccelerator()` gave');
}
