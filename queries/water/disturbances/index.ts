import { bursts } from './bursts.ts';
import type { DisturbanceKind } from './disturbance.ts';
import { splashes } from './splashes.ts';

/** Where two rings are equally high, that of the earlier kind is kept. */
export const disturbanceKinds: readonly DisturbanceKind[] = [bursts, splashes];
