import { probeGrid } from '../../components/probe-grid.ts';
import { skinVoxels } from '../../engine/geometry/distance-field/field.ts';
import { defineChannel } from '../core/graph/channel.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';
import type { BakedAtlas, BakedLight } from './baked.ts';
import type { Overrides as GridOverrides } from './grid.wesl';
import { bounceSettings } from './settings.ts';
import type { Overrides as SolidOverrides } from './solid.wesl';

/** The light that the `baked` mode shows. */
export const bakedAtlas = defineChannel<BakedAtlas>('baked light');
/** A host sets this to have the probes solved and read back, in place of a picture. */
export const isBaking = defineChannel('baking', () => false);
/** Call this after the frame has been submitted. */
export const bakeResult = defineChannel<() => Promise<BakedLight>>('bake result');
/** Whether the frame has solids that rays can be traced against. */
export const hasTracedSolids = defineChannel('traced solids', () => false);

/** Indirect light from a snapshot's `probeGrid`, or from light that was baked. */
export const bounce = defineFeature({
  name: 'indirect light',
  runsOn: onStage,
  isUsed({ reader, settings }) {
    const { indirectLight, indirectView } = settings(bounceSettings);
    const isSolved = indirectLight !== 'off' && reader.query(probeGrid).length > 0;
    return isSolved || indirectLight === 'baked' || indirectView !== 'picture';
  },
  variant: { overrides: { hasProbes: true, meshSkin: skinVoxels } satisfies GridOverrides & SolidOverrides },
  load: () => import('./passes.ts'),
});
