import { station, stationStride, type Wake } from '../../queries/water/wakes/wakes.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { definePass } from '../core/graph/pass.ts';
import type { View } from '../core/view.ts';
import type { DrawnBody } from './bounds.ts';
import cascadeModule from './cascades.wesl';
import { visibleWater } from './feature.ts';
import { provideBeds } from './lists.ts';
import { surfacePipelines, surfacePipelinesFor } from './pipelines.ts';
import sprayShader, {
  type Bow,
  fingersPerBow,
  flightLoop,
  flightTime,
  type Sites,
  scatterThreads,
  sitesAcross,
} from './sea-spray.wesl';
import { cascadesOf, windOf } from './seas.ts';
import spectrumShader, { tileSide } from './spectra.wesl';
import { addSpray, showsDroplets } from './spray.ts';
import { Finger } from './spray.wesl';

const roughPipelines = surfacePipelinesFor(true);
const transformRows = computePipeline(spectrumShader, 'rows');
const transformColumns = computePipeline(spectrumShader, 'columns');
const listCrests = computePipeline(sprayShader, 'listCrests', { hasRoughWater: true });
const listBows = computePipeline(sprayShader, 'listBows', { hasRoughWater: true });
const scatterFingers = computePipeline(sprayShader, 'scatter');

/** A wind of fewer m/s tears nothing from a crest, and a bow wave of fewer metres throws nothing. */
const leastTearingWind = 11;
const leastBowWave = 0.02;
/** The bytes of the count at the start of the list of fingers. */
const countBytes = 16;

/** Has the surface drawn by the slower pipelines, but only in a frame that needs them. */
export const chooseRoughPipelines = definePass({
  name: 'water',
  pipelines: Object.values(roughPipelines),
  when: (frame) => !!frame.get(visibleWater)?.bodies.some(({ sea, surf, wakes }) => sea || surf || wakes.length),
  run: (frame) => frame.set(surfacePipelines, roughPipelines),
});

/** Provides the short waves of each sea. */
export const transformCascades = definePass({
  name: 'water cascades',
  pipelines: [transformRows, transformColumns],
  run(frame) {
    const cascades = frame.get(visibleWater)?.bodies.flatMap(cascadesOf);
    if (!cascades?.length) return;
    const size = [tileSide / 2, tileSide, cascades.length];
    const rows = frame.buffer('cascade rows', 16 * tileSide * tileSide * cascades.length);
    const cascadeMap = frame.texture('cascades', 'rgba16float', [tileSide, tileSide, cascades.length], '3d');
    frame.dispatch(transformRows, size, { cascades, rowsOut: rows });
    frame.dispatch(transformColumns, size, { transformedRows: rows, cascadesOut: cascadeMap });
    frame.provide(cascadeModule, { cascadeMap });
  },
});

const flightsAt = (time: number): number => (((time / flightTime) % flightLoop) + flightLoop) % flightLoop;

function sitesOf({ position }: View, drawn: DrawnBody, body: number): Sites[] {
  const { surf, center, time } = drawn;
  if (!surf && (windOf(drawn)?.speed ?? 0) <= leastTearingWind) return [];
  const spacing = 2 ** Math.round(Math.log2(Math.max(surf?.runUp ?? 0.3 * drawn.maxHeight, 0.25)));
  const own = [position[0] - center[0], position[2] - center[2]];
  const first = own.map((metres) => Math.round(metres / spacing) - sitesAcross / 2);
  const corner = first.map((site, axis) => site * spacing - own[axis]);
  return [{ corner, first: first.map((site) => site >>> 0), spacing, flights: flightsAt(time), body }];
}

function bowOf({ view, snapshot }: FrameInput, { stations, body: seed }: Wake, body: number): Bow[] {
  // The last station is the one ahead of the bow.
  const value = (name: keyof typeof station): number => stations[stations.length - 2 * stationStride + station[name]];
  const height = value('height') * value('foam') * (1 - value('age') / flightTime);
  if (height < leastBowWave) return [];
  const heading = [value('headingX'), value('headingZ')];
  const position = [value('x') - view.position[0], value('z') - view.position[2]];
  const [speed, beam, length] = [value('speed'), value('beam'), value('length')];
  return [{ position, heading, speed, beam, length, height, flights: flightsAt(snapshot.time), seed, body }];
}

/** Throws spray from whitecaps, breakers and bows. */
export const throwSeaSpray = definePass({
  name: 'water spray',
  pipelines: [listCrests, listBows, scatterFingers],
  when: showsDroplets,
  run(frame) {
    const bodies = frame.get(visibleWater)?.bodies ?? [];
    const squares = bodies.flatMap((drawn, body) => sitesOf(frame.view, drawn, body));
    const bows = bodies.flatMap(({ wakes }, body) => wakes.flatMap((wake) => bowOf(frame, wake, body)));
    const most = squares.length * sitesAcross ** 2 + bows.length * fingersPerBow;
    if (most === 0) return;
    const listed = frame.zeroedBuffer('fingers of spray', countBytes + most * Finger.size, countBytes);
    provideBeds(frame);
    for (const sites of squares) frame.dispatch(listCrests, [sitesAcross, sitesAcross], { sites, listed });
    if (bows.length) frame.dispatch(listBows, [fingersPerBow, bows.length], { bows, listed });
    addSpray(frame, () => frame.dispatch(scatterFingers, [scatterThreads], { listed }));
  },
});
