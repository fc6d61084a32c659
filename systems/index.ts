import type { System } from '../engine/system.ts';
import { detonation } from './detonation.ts';
import { drift } from './drift.ts';
import { expiry } from './expiry.ts';

/** The schedule, top to bottom. A game's systems name a place in it, or come last. */
export const builtInSystems: readonly System[] = [detonation, drift, expiry];
