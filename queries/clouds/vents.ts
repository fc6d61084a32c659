import { compileDefinition } from '../../components/effects/compile.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { timesAt } from '../burning/burn-grid.ts';
import { uprightOutline } from '../burning/outline.ts';
import { blockSide, burntGroundsOf, recentBlocks } from '../burning/recent.ts';
import { Emitter, type Weather } from '../effects/emitter.ts';
import { strongestWindOf } from '../effects/evaluator.ts';
import { obstaclesOf } from '../effects/obstacles.ts';
import { TableCache } from '../effects/tables.ts';
import { seededRandom } from './burst.ts';
import vent from './vent.effect.json';

/** Seconds for which a vent smokes at most, and for which its smoke then lasts. */
const [longestSmoking, smokeLifetime] = [6, 7];

const createVents = () => ({ tables: new TableCache(), effect: { ...compileDefinition(vent), hash: 'vent' } });

/** The smoke of burning ground that shows now. One cell of each block, chosen by its place, gives off the block's. */
export function ventsOf(reader: Reader<Component>, weather: Weather): Emitter[] {
  const vents: Emitter[] = [];
  for (const ground of burntGroundsOf(reader)) {
    const { bed, burn, now } = ground;
    const { tables, effect } = reader.cached(createVents);
    const parameters = { size: Math.min(0.25 * blockSide * Math.max(...bed.cell), 4) };
    for (const { corner } of recentBlocks(reader, ground, smokeLifetime)) {
      const seed = Math.imul(corner[0] * 4099 + corner[1], 0x9e3779b1) >>> 12;
      const [column, row] = corner.map((first, axis) => first + Math.floor(blockSide * seededRandom(seed, axis)));
      const [caught, end] = timesAt(burn, column, row);
      if (!caught || now - caught > longestSmoking + smokeLifetime) continue;
      // Vents of the same duration share their tables.
      const duration = Math.min(Math.round(4 * (Math.abs(end) - caught)) / 4, longestSmoking);
      const cause = {
        id: bed.id,
        effect,
        epochs: [{ since: 0, parameters, duration }],
        startTime: burn.epoch + caught,
        seed,
        pose: uprightOutline(bed.pointAt(column, row)),
        meets: 'floor' as const,
      };
      const emitter = new Emitter(cause, tables, vents.at(-1));
      if (!emitter.advance(weather)) continue;
      emitter.findObstacles(obstaclesOf(reader), vec3.length(weather.gravity), strongestWindOf(weather));
      vents.push(emitter);
    }
  }
  return vents;
}
