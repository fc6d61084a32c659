import { shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf } from '../../components/shape/terrain.ts';
import { type Pose, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { defineChannel } from '../core/graph/channel.ts';
import { drawnKindOf } from '../core/scene/shapes.ts';

/** A plane or a terrain. */
export interface DrawnGround {
  readonly id: number;
  /** `undefined` for a plane. */
  readonly terrain: Terrain | undefined;
  /** In the world. */
  readonly pose: Pose;
}

export const groundIds = entitiesWhere([shape], (reader: Reader<Component>, id) => {
  const solid = reader.view(id, shape);
  return solid !== undefined && drawnKindOf(solid).ground !== undefined;
});

/** Every plane and terrain of the frame's snapshot, in rising order of id. */
export const groundList = defineChannel('grounds', ({ reader }): readonly DrawnGround[] =>
  groundIds(reader).map((id) => ({ id, terrain: terrainOf(reader, id), pose: worldPose(reader, id) })),
);
