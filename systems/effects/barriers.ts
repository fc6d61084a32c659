import { effect } from '../../components/effects/effect.ts';
import { explosion } from '../../components/explosion/explosion.ts';
import { fire } from '../../components/fire.ts';
import { smoke } from '../../components/smoke.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { defineSystem } from '../../engine/system.ts';
import { type BarrierRecord, barrierHistories } from '../../queries/barriers/history.ts';
import { type Barrier, standingBarriers } from '../../queries/barriers/standing.ts';

/** The ticks between choices of what to watch, and between looks at it. */
const [choiceInterval, lookInterval] = [12, 6];
/** An effect is watched over the cube of this side, in metres, that it is in, and over those round that. */
const regionSide = 12;
/** The most regions that are watched; and the most barriers that have gone, and the seconds for which, that are kept. */
const [mostRegions, mostGone, memory] = [32, 128, 16];
/** An explosion is watched for this many seconds. */
const explosionTime = 16;

function regionsOf(context: Context<Component>): number[][] {
  const young = context.query(explosion).filter((id) => {
    const table = context.peek(explosion);
    return context.time - table.numbers[table.rowOf(id) * table.stride + table.offsets.startTime] < explosionTime;
  });
  const regions = new Map<string, number[]>();
  for (const id of [...context.query(smoke), ...context.query(fire), ...young, ...context.query(effect)]) {
    if (regions.size === mostRegions) break;
    const position = context.view(id, smoke)?.origin ?? worldPose(context, id).position;
    const cell = position.map((metres) => Math.floor(metres / regionSide));
    regions.set(
      cell.join(),
      [-1, 2].flatMap((offset) => cell.map((number) => (number + offset) * regionSide)),
    );
  }
  return [...regions.values()];
}

function barriersIn(context: Context<Component>, regions: readonly (readonly number[])[]): Barrier[] {
  const found = regions.flatMap((region) => standingBarriers(context, region));
  return [...new Map(found.map((barrier) => [barrier.key, barrier])).values()].sort((a, b) => a.solid.id - b.solid.id);
}

function recordOf({ key, solid: { id, pose, shape, presentBounds } }: Barrier): BarrierRecord {
  const { kind, halfExtents, radius, halfHeight, pieces } = shape;
  return {
    id,
    key,
    pose,
    bounds: [...presentBounds],
    geometry: { kind, halfExtents, radius, halfHeight, ...(pieces && { pieces }) },
  };
}

function watchBarriers(context: Context<Component>): void {
  const resource = context.resource(barrierHistories);
  const { tick, time } = context;
  if (!resource || tick % lookInterval !== 0) return;
  let { regions, standing, gone } = resource.history;
  const isChoosing = tick % choiceInterval === 0;
  const known = (barriers: readonly Barrier[], isNew: boolean): readonly BarrierRecord[] => {
    if (barriers.length === standing.length && barriers.every(({ key }, at) => key === standing[at].key))
      return standing;
    const records = new Map(standing.map((record) => [record.key, record]));
    return barriers.map((one) => records.get(one.key) ?? { ...recordOf(one), ...(isNew && { since: time }) });
  };

  const present = known(barriersIn(context, regions), true);
  const kept = new Set(present);
  const left = present === standing ? [] : standing.filter((record) => !kept.has(record));
  if (left.length > 0) gone = [...gone, ...left.map((record) => ({ ...record, until: time }))].slice(-mostGone);
  standing = present;
  if (isChoosing) {
    const chosen = regionsOf(context);
    if (String(chosen) !== String(regions)) {
      regions = chosen;
      standing = known(barriersIn(context, regions), false);
    }
    const isForgotten = ({ until = time }: BarrierRecord): boolean => time - until > memory;
    if (gone.some(isForgotten)) gone = gone.filter((record) => !isForgotten(record));
  }
  const { history } = resource;
  if (regions !== history.regions || standing !== history.standing || gone !== history.gone)
    resource.history = { regions, standing, gone };
}

/** Notes when the barriers round effects come and go. */
export const barriers = defineSystem<Component>({ name: 'barriers', run: watchBarriers });
