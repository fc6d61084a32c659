import { phaseAt, type WaterBody } from '../../components/water/bodies.ts';
import { angularFrequencyOf, wrapAngle } from '../../components/water/dispersion.ts';
import type { DryVolume } from '../../components/water/dry.ts';
import type { Ring } from '../../components/water/ring.ts';
import { smoothstep, vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative, type View } from '../common/view.ts';
import type { DrawnBody } from './bounds.ts';

// Whatever grows with time or with distance from the origin is reduced here, in double precision.

/** Metres: further than the eye can tell from the horizon. */
const oceanExtent = 1e8;
/** noise.wesl's. */
const noiseCells = 8;
/** current.wesl's. */
const driftPeriods = [1.8, 0.6];
const driftLoop = 256;

/** Size as a share of `rippleScale`, heading from `rippleDirection` in radians, and slope at a strength of 1. */
const rippleOctaves = [
  { size: 0.43, heading: 0.3, slope: 0.08 },
  { size: 0.19, heading: -0.55, slope: 0.11 },
  { size: 0.083, heading: 0.75, slope: 0.115 },
  { size: 0.033, heading: -0.2, slope: 0.08 },
  { size: 0.013, heading: 0.4, slope: 0.05 },
];
const fewestInSea = 6;
const lensCount = 10;
/** The root mean square of how much the lenses stretch the light. Folds begin to form at about 0.4. */
const lensPower = 0.62;

interface Pattern {
  /** Metres across a cell of the noise, along `heading`; across it they are `stretch` times that. */
  readonly size: number;
  readonly stretch: number;
  readonly heading: number;
  /** Metres a second that it travels, and cells a second that it changes by. */
  readonly speed: number;
  readonly change: number;
  readonly slope: number;
}

/** Three rows: cells for each metre along X, with the size; the same along Z; and the cell under the camera, with the slope. */
function patternRows(
  { position }: View,
  body: WaterBody,
  { size, stretch, heading, speed, change, slope }: Pattern,
): number[] {
  const angle = Math.atan2(body.rippleDirection[1], body.rippleDirection[0]) + heading;
  const cellOf = (x: number, z: number, travelled = 0): vec3.Vec3 => {
    const along = (x * Math.cos(angle) + z * Math.sin(angle) - travelled) / size;
    const across = (z * Math.cos(angle) - x * Math.sin(angle)) / (size * stretch);
    return [0.94 * along + 0.13 * across, 0.31 * along - 0.37 * across, 0.92 * across];
  };
  const origin = cellOf(position[0] - body.center[0], position[2] - body.center[2], speed * body.time);
  const offset = vec3.add(origin, [0, change * body.time, 0]).map((cells) => cells % (8 * noiseCells));
  return [...cellOf(1, 0), size, ...cellOf(0, 1), 0, ...offset, slope];
}

/** Stands in for the longer waves of a sea, far off. A train of a few is meant to be regular, and is left so. */
function wavePattern({ waves, rippleDirection }: WaterBody): Pattern {
  if (waves.length < fewestInSea) return { size: 1, stretch: 1, heading: 0, speed: 0, change: 0, slope: 0 };
  const { direction, wavenumber, angularFrequency } = waves.reduce((a, b) => (b.amplitude > a.amplitude ? b : a));
  const slopes = waves.map((wave) => (wave.wavenumber < 6 * wavenumber ? wave.amplitude * wave.wavenumber : 0));
  return {
    size: 2.4 / wavenumber,
    stretch: 2,
    heading: Math.atan2(direction[1], direction[0]) - Math.atan2(rippleDirection[1], rippleDirection[0]),
    speed: (0.6 * angularFrequency) / wavenumber,
    change: 0.1 * angularFrequency,
    slope: 0.6 * Math.hypot(...slopes),
  };
}

/** Ripples, gusts, foam and distant waves. */
function patternsOf(body: WaterBody): Pattern[] {
  const ripples = rippleOctaves.map(({ size: share, heading, slope }) => {
    const size = share * body.rippleScale;
    // A cell is about half a wavelength. What the eye follows is the groups, which go at half the speed of the crests.
    const frequency = angularFrequencyOf(Math.PI / size);
    return {
      size,
      stretch: 1.7,
      heading,
      speed: (0.5 * frequency * size) / Math.PI,
      change: 0.13 * frequency,
      slope: slope * body.rippleStrength,
    };
  });
  const plain = { stretch: 1, slope: 0, speed: 0 };
  return [
    ...ripples,
    { ...plain, size: 6 * body.rippleScale, stretch: 0.6, heading: 0, speed: 1.2, change: 0.05 },
    { ...plain, size: 0.4 * Math.sqrt(body.rippleScale), heading: 1, change: 0.06 },
    wavePattern(body),
  ];
}

/** A row each: wavevector, phase under the camera, and how far it shifts light, over its wavenumber. */
function lensRows({ position }: View, body: WaterBody): number[] {
  return Array.from({ length: lensCount }, (_, index) => {
    const wavenumber = ((2 * Math.PI) / body.causticScale) * 2.4 ** (index / (lensCount - 1));
    const [x, z] = [Math.cos(2.4 * index) * wavenumber, Math.sin(2.4 * index) * wavenumber];
    // Slowed, since at their true speed they flicker.
    const turned = 0.3 * angularFrequencyOf(wavenumber) * body.time;
    const phase = wrapAngle(
      x * (position[0] - body.center[0]) + z * (position[2] - body.center[2]) - turned + index * index,
    );
    return [x, z, phase, (lensPower * Math.sqrt(2 / lensCount)) / wavenumber ** 2];
  }).flat();
}

/** Three rows: centre, radius and width; wavenumber, phase, amplitude and 1 / shoal depth; the radius and amount of its foam. */
function ringRows(
  { position }: View,
  { x, z, radius, width, wavenumber, phase, amplitude, shoalDepth }: Ring,
): number[] {
  const foam = smoothstep(0, 0.2, amplitude * wavenumber);
  return [
    x - position[0],
    z - position[2],
    radius,
    width,
    wavenumber,
    phase,
    amplitude,
    1 / shoalDepth,
    0.9 * width,
    foam,
    0,
    0,
  ];
}

const rowsForFour = 7;

/**
 * Seven rows for every four waves: wavevector along X and Z, phase under the camera, amplitude, sway over the
 * wavenumber, 1 / shoal depth, and its part in whitecaps.
 */
function waveRows({ position }: View, body: WaterBody): number[] {
  const rows = new Array<number>(4 * rowsForFour * Math.ceil(body.waves.length / 4)).fill(0);
  // Foam outlasts only the longer waves, so they are given the steepness of all.
  const lasting = body.waves.map(({ steepness, wavenumber }) => steepness / wavenumber ** 0.4);
  const scale = Math.hypot(...body.waves.map(({ steepness }) => steepness)) / (Math.hypot(...lasting) || 1);
  for (const [index, wave] of body.waves.entries()) {
    const { direction, wavenumber, amplitude, steepness, shoalDepth } = wave;
    const at = 4 * rowsForFour * (index >> 2) + (index % 4);
    rows[at] = direction[0] * wavenumber;
    rows[at + 4] = direction[1] * wavenumber;
    rows[at + 8] = phaseAt(body, wave, position[0], position[2]);
    rows[at + 12] = amplitude;
    rows[at + 16] = steepness / wavenumber ** 2;
    rows[at + 20] = 1 / shoalDepth;
    rows[at + 24] = lasting[index] * scale;
  }
  return rows;
}

/** The `Water` of body.wesl, but for its tiling. */
export function waterRecord({ view, settings }: Shot, body: DrawnBody): object {
  const center = relative(view, body.center);
  const waves = waveRows(view, body);
  const ocean = { center: [0, center[1], 0], halfExtents: [oceanExtent, oceanExtent], depth: oceanExtent };
  return {
    ...body,
    ...(body.shape === 'ocean' ? ocean : { center }),
    extinction: vec3.add(body.absorption, body.scattering),
    gridSize: body.flow && [body.flow.columns, body.flow.rows],
    driftCycles: driftPeriods.map((period) => (((body.time / period) % driftLoop) + driftLoop) % driftLoop),
    causticStrength: settings.waterCaustics ? body.causticStrength : 0,
    shoalDepth: Math.max(0, ...body.waves.map(({ shoalDepth }) => shoalDepth)),
    waveRows: waves.length / 4,
    ringCount: body.rings.length,
    waves,
    rings: body.rings.flatMap((ring) => ringRows(view, ring)),
    patterns: patternsOf(body).flatMap((pattern) => patternRows(view, body, pattern)),
    lenses: lensRows(view, body),
  };
}

/** The list of dry.wesl. */
export function dryRows(view: View, volumes: readonly DryVolume[]): Float32Array {
  let end = 2 * volumes.length;
  const heads = volumes.flatMap(({ center, radius, planes }) => {
    end += planes.length;
    return [...relative(view, center), radius, end - planes.length, end, 0, 0];
  });
  const planes = volumes.flatMap((volume) =>
    volume.planes.flatMap(({ normal, offset }) => [...normal, offset - vec3.dot(normal, view.position)]),
  );
  return Float32Array.from([...heads, ...planes]);
}
