import { material } from '../../components/material.ts';
import { shape } from '../../components/shape/shape.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { defineChannel } from '../core/graph/channel.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';
import { drawnKindOf } from '../core/scene/shapes.ts';

const transparentEntities = entitiesWhere([shape, material], (reader, id) => {
  const solid = reader.view(id, shape);
  if (!solid) return false;
  const materials = drawnKindOf(solid).model?.(solid).materials ?? [];
  return (
    (reader.view(id, material)?.opacity ?? 1) < 1 ||
    materials.some(({ alphaMode, finish }) => alphaMode === 'BLEND' || finish?.transmission)
  );
});

/** How many layers of transparent surfaces the frame has. */
export const glassLayerCount = defineChannel('glass layers', () => 0);

/** Transparent solids. */
export const glass = defineFeature({
  name: 'glass',
  runsOn: onStage,
  isUsed: ({ reader }) => transparentEntities(reader).length > 0,
  load: () => import('./passes.ts'),
});
