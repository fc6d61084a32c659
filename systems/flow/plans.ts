import { flow } from '../../components/flow/flow.ts';
import { frameOf } from '../../components/flow/frame.ts';
import { water } from '../../components/water/water.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { placeWater, waterEntities } from '../../queries/water/bodies.ts';
import { PlacedCache } from '../../queries/water/placed-cache.ts';
import type { FlowPlan } from './flow-body.ts';

function planOf(reader: Reader<Component>, id: number): FlowPlan | undefined {
  const settings = reader.view(id, flow);
  const entity = settings && waterEntities(reader).find((one) => one.id === id);
  if (!settings || !entity) return undefined;
  const body = placeWater(entity.resting, 0, { id, rings: [], wakes: [] });
  const frame = frameOf(body, settings.cellSize);
  const { rowOf, boxes, boxStride, offsets } = reader.peek(flow);
  const initial = boxes[rowOf(id) * boxStride + offsets.initial]?.hash;
  const recipe = `${settings.cellSize} ${entity.settings.halfExtents} ${initial}`;
  return { body, settings, frame, key: `${Object.values(frame)} ${initial}`, recipe };
}

/** Keeps the plan of each entity that has flowing water. */
export const createPlans = (reader: Reader<Component>): PlacedCache<FlowPlan> =>
  new PlacedCache(reader, new ChangeTracker([flow, water]), (id) => planOf(reader, id));
