import { effect } from '../../components/effects/effect.ts';
import { effectNamed } from '../../components/effects/presets.ts';
import { replaceable } from '../../queries/effects/built-in.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { defineFeature } from '../core/graph/feature.ts';
import { particles } from '../particles/feature.ts';

const flamingEffects = entitiesWhere([effect, ...replaceable], (reader, id) => {
  const own = reader.view(id, effect);
  const sources = [own?.src ?? own?.preset, ...replaceable.map((component) => reader.view(id, component)?.effect)];
  return sources.some((source) => source && effectNamed(source).layers.some(({ fixed }) => fixed.form === 'flames'));
});

/** Volumes of flame, and burning ground. */
export const flames = defineFeature({
  name: 'flames',
  needs: [particles],
  isUsed: ({ reader }) => flamingEffects(reader).length > 0,
  load: () => import('./passes.ts'),
});
