import type { SurfaceKind } from '../surface.ts';
import { flowSurfaces } from './flow.ts';
import { waveSurfaces } from './waves.ts';

/** A body of water gets its surface from the first of these that takes it. The last takes any. */
export const surfaceKinds: readonly SurfaceKind[] = [flowSurfaces, waveSurfaces];
