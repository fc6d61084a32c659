import type { Component } from '../../engine/component.ts';
import { type EntityRef, type Reader, requireEntity } from '../../engine/context.ts';
import { refuseValue } from '../../engine/error.ts';
import { parseField } from '../../engine/fields/parse.ts';
import type { Vec3 } from '../../engine/math/vec3.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { pointField } from '../casts/options.ts';
import { timesAt } from './burn-grid.ts';
import { fuelBedOf } from './fuel-bed.ts';
import { groundBurns } from './ground-burns.ts';

export interface GroundBurn {
  /** The world's times at which it caught, and at which its flames end or ended. */
  readonly startTime: number;
  readonly endTime: number;
  readonly burning: boolean;
}

/** How a flammable terrain or plane has burnt, over or under a point; `undefined` where it has not caught. */
export function burnAt<C extends Component>(
  source: Reader<C>,
  ground: EntityRef,
  position: readonly number[],
): GroundBurn | undefined {
  refuseExtraArguments('burnAt', 3, arguments);
  const reader = source as unknown as Reader<Component>;
  const bed = fuelBedOf(reader, requireEntity(reader, ground));
  if (!bed) throw refuseValue(['id'], ground, 'the id or the name of a flammable terrain or plane');
  const point = parseField(pointField, position, ['position']) as Vec3;
  const [column, row, lastColumn, lastRow] = bed.cellsWithin([...point, ...point]);
  const burn = reader.viewResource(groundBurns)?.[bed.id];
  if (!burn || column > lastColumn || row > lastRow) return undefined;
  const [caught, end] = timesAt(burn, column, row);
  const endTime = burn.epoch + Math.abs(end);
  return caught ? { startTime: burn.epoch + caught, endTime, burning: end > 0 && reader.time < endTime } : undefined;
}
