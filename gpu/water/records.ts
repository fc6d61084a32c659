import { angularFrequencyOf, wrapAngle } from '../../components/water/dispersion.ts';
import { smoothstep, vec3 } from '../../engine/math/index.ts';
import { phaseAt, type WaterBody } from '../../queries/water/bodies.ts';
import { SurfaceQuery, SurfaceSample } from '../../queries/water/surface.ts';
import { watersOf } from '../../queries/water/waters.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { relative, type View } from '../core/view.ts';
import { lensCount, rowsPerFourWaves, type Water } from './body.wesl';
import type { DrawnBody } from './bounds.ts';
import { driftLoop, driftPeriods } from './current.wesl';
import { patternRows } from './patterns.ts';
import { seaRecord } from './seas.ts';
import { waterSettings } from './settings.ts';
import type { Tiling } from './tiles.ts';

// Whatever grows with time or with distance from the origin is reduced here, in double precision.

/** An ocean's half width in metres, which is further than the eye can tell from the horizon. */
const oceanExtent = 1e8;
/** The root mean square of how much the lenses stretch the light. Folds begin to form at about 0.4. */
const lensPower = 0.62;

/** A row each: wavevector, phase under the camera, and how far it shifts light, over its wavenumber. */
function lensRows({ position }: View, body: WaterBody): number[] {
  const rows: number[] = [];
  for (let index = 0; index < lensCount; index++) {
    const wavenumber = ((2 * Math.PI) / body.causticScale) * 2.4 ** (index / (lensCount - 1));
    const [x, z] = [Math.cos(2.4 * index) * wavenumber, Math.sin(2.4 * index) * wavenumber];
    // Slowed, since at their true speed they flicker.
    const turned = 0.3 * angularFrequencyOf(wavenumber) * body.time;
    const phase = wrapAngle(
      x * (position[0] - body.center[0]) + z * (position[2] - body.center[2]) - turned + index * index,
    );
    rows.push(x, z, phase, (lensPower * Math.sqrt(2 / lensCount)) / wavenumber ** 2);
  }
  return rows;
}

/** Three rows each: centre, radius and width; wavenumber, phase, amplitude and 1 / shoal depth; its foam's radius and amount. */
function ringRows({ position }: View, { rings }: WaterBody): number[] {
  const rows: number[] = [];
  for (const { x, z, radius, width, wavenumber, phase, amplitude, shoalDepth } of rings) {
    rows.push(x - position[0], z - position[2], radius, width);
    rows.push(wavenumber, phase, amplitude, 1 / shoalDepth);
    rows.push(0.9 * width, smoothstep(0, 0.2, amplitude * wavenumber), 0, 0);
  }
  return rows;
}

/**
 * Eight rows for every four waves: wavevector along X and Z, phase under the camera, amplitude, sway over the
 * wavenumber, 1 / shoal depth, its part in the foam on crests, and angular frequency.
 */
function waveRows({ position }: View, body: WaterBody): number[] {
  const rows = new Array<number>(4 * rowsPerFourWaves * Math.ceil(body.waves.length / 4)).fill(0);
  // Foam outlasts only the longer waves, so they are given the steepness of all.
  const lasting = body.waves.map(({ steepness, wavenumber }) => steepness / wavenumber ** 0.4);
  const scale = Math.hypot(...body.waves.map(({ steepness }) => steepness)) / (Math.hypot(...lasting) || 1);
  for (const [index, wave] of body.waves.entries()) {
    const { direction, wavenumber, amplitude, steepness, shoalDepth } = wave;
    const at = 4 * rowsPerFourWaves * (index >> 2) + (index % 4);
    rows[at] = direction[0] * wavenumber;
    rows[at + 4] = direction[1] * wavenumber;
    rows[at + 8] = phaseAt(body, wave, position[0], position[2]);
    rows[at + 12] = amplitude;
    rows[at + 16] = steepness / wavenumber ** 2;
    rows[at + 20] = 1 / shoalDepth;
    rows[at + 24] = lasting[index] * scale;
    rows[at + 28] = wave.angularFrequency;
  }
  return rows;
}

/** A sea's crests never come near the sum of its amplitudes. This is over five standard deviations of its height. */
function likelyHeightOf({ sea, waves, rings, wakes, maxHeight }: WaterBody): number {
  if (!sea) return maxHeight;
  const others = [...rings, ...wakes.slice(0, 1)].reduce((sum, { amplitude }) => sum + amplitude, 0);
  return Math.min(3.8 * Math.hypot(...waves.map(({ amplitude }) => amplitude)) + others, maxHeight);
}

/** Metres by which the camera must clear a surface, beyond what the surface may rise across its near plane. */
const lensClearance = 1;

function isUnderLens({ reader, view }: FrameInput, { id, flow, center, crest }: DrawnBody): boolean {
  const [x, y, z] = view.position;
  if (flow || view.orthographic || y > center[1] + crest) return false;
  const [query, found] = [Object.assign(new SurfaceQuery(), { x, y, z }), new SurfaceSample()];
  const surface = watersOf(reader).surfaces.find((each) => each.id === id);
  return !!surface?.read(query, found) && y > found.height + lensClearance + 10 * view.near;
}

/** Where a body's parts are in the buffers and the maps that all bodies share. */
export interface Places extends Pick<Water, 'gridCorner' | 'shoreRows' | 'wakeRows'> {
  readonly firstCascade: number;
}

/** A body as the shaders read it. */
export function waterRecord(
  frame: FrameInput,
  body: DrawnBody,
  { focus, meshReach }: Tiling,
  { firstCascade, ...places }: Places,
): Water {
  const { view, settings } = frame;
  const center = relative(view, body.center);
  const waves = waveRows(view, body);
  const isOcean = body.shape === 'ocean';
  return {
    id: body.id,
    isUnderLens: isUnderLens(frame, body),
    axis: body.axis,
    crest: body.crest,
    scattering: body.scattering,
    scatteringAnisotropy: body.scatteringAnisotropy,
    foamColor: body.foamColor,
    indexOfRefraction: body.indexOfRefraction,
    edgeFadeDistance: body.edgeFadeDistance,
    roughness: body.roughness,
    shorelineFoamDepth: body.shorelineFoamDepth,
    crestFoamStrength: body.crestFoamStrength,
    crestFoamThreshold: body.crestFoamThreshold,
    foamStrength: body.foamStrength,
    causticScale: body.causticScale,
    shorelineFadeDepth: body.shorelineFadeDepth,
    center: isOcean ? [0, center[1], 0] : center,
    halfExtents: isOcean ? [oceanExtent, oceanExtent] : body.halfExtents,
    depth: isOcean ? oceanExtent : body.depth,
    extinction: vec3.add(body.absorption, body.scattering),
    focus,
    meshReach,
    ...places,
    waveHeight: likelyHeightOf(body),
    surfDirection: body.surf?.direction ?? [1, 0],
    surfFrequency: body.surf?.angularFrequency ?? 1,
    runUp: body.surf?.runUp ?? 0,
    surfDepth: body.surf?.depth ?? 0,
    ...seaRecord(view, body, firstCascade),
    gridSize: body.flow ? [body.flow.columns, body.flow.rows] : [0, 0],
    driftCycles: driftPeriods.map((period) => (((body.time / period) % driftLoop) + driftLoop) % driftLoop),
    causticStrength: settings(waterSettings).waterCaustics ? body.causticStrength : 0,
    shoalDepth: Math.max(0, ...body.waves.map(({ shoalDepth }) => shoalDepth)),
    waveRows: waves.length / 4,
    ringCount: body.rings.length,
    waves,
    rings: ringRows(view, body),
    patterns: patternRows(view, body),
    lenses: lensRows(view, body),
  };
}
