import type { Vec3 } from 'reprise';
import type { Playhead } from './playhead.ts';

/** Where the user has taken the camera. Its lens is that of the scene's camera. */
export interface Pose {
  readonly position: Vec3;
  readonly target: Vec3;
  readonly orthoHeight?: number;
}

export interface View {
  readonly camera?: string;
  readonly pose?: Pose;
}

/** What the page's address holds. */
export interface Link extends View {
  readonly scene?: string;
  /** The time in seconds. A link that has one opens paused. */
  readonly time?: number;
  /** The start and the end of the loop, in seconds. */
  readonly loop?: readonly number[];
  /** The picture settings that have been changed. Each is a part of the address, under its own name. */
  readonly settings?: Readonly<Record<string, unknown>>;
}

const ownParts = ['scene', 'time', 'loop', 'camera', 'view'];

const rounded = (value: number): number => Number(value.toFixed(5));

export function writeLink({ scene, time, loop, camera, pose, settings = {} }: Link): string {
  const view = pose && [...pose.position, ...pose.target, ...(pose.orthoHeight ? [pose.orthoHeight] : [])];
  const parts = {
    scene,
    time: time === undefined ? time : rounded(time),
    loop: loop?.map(rounded),
    camera,
    view: view?.map(rounded),
    ...settings,
  };
  const given = Object.entries(parts).flatMap(([key, value]) => (value === undefined ? [] : [[key, `${value}`]]));
  return `?${new URLSearchParams(given)}`.replaceAll('%2C', ',');
}

function settingOf(text: string): unknown {
  try {
    return JSON.parse(text.includes(',') ? `[${text}]` : text);
  } catch {
    return text;
  }
}

/** A part that makes no sense is left out, and named in `ignored`. */
export function readLink(search: string): Link & { readonly ignored: readonly string[] } {
  const query = new URLSearchParams(search);
  const ignored: string[] = [];
  const numbers = (key: string, fits: (values: number[]) => boolean): number[] | undefined => {
    const text = query.get(key);
    const values = text?.split(',').map((part) => (part.trim() ? Number(part) : Number.NaN));
    if (!values || (values.every((value) => Math.abs(value) < 1e9) && fits(values))) return values;
    ignored.push(`${key}=${text}`);
    return undefined;
  };
  const time = numbers('time', (values) => values.length === 1 && values[0] >= 0)?.[0];
  const loop = numbers('loop', (values) => values.length === 2 && values[0] >= 0 && values[0] < values[1]);
  const others = [...query].filter(([key]) => !ownParts.includes(key));
  const settings = others.length ? Object.fromEntries(others.map(([key, text]) => [key, settingOf(text)])) : undefined;
  const view = numbers(
    'view',
    (values) =>
      (values.length === 6 || (values.length === 7 && values[6] >= 0.001 && values[6] <= 1e6)) &&
      [0, 1, 2].some((axis) => values[axis] !== values[axis + 3]),
  );
  const pose = view && { position: view.slice(0, 3) as Vec3, target: view.slice(3, 6) as Vec3, orthoHeight: view[6] };
  return {
    scene: query.get('scene') ?? undefined,
    camera: query.get('camera') ?? undefined,
    time,
    loop,
    pose,
    settings,
    ignored,
  };
}

/** Sets a playhead as a link says, and says where that cannot be done exactly. `cameras` has the scene's. */
export function followLink({ time, loop, camera }: Link, playhead: Playhead, cameras: readonly string[]): string[] {
  const { tickRate, start, end } = playhead;
  const ticksOf = (seconds: number): number => Math.round(seconds * tickRate);
  const isOutside = (seconds: number): boolean => ticksOf(seconds) < start || ticksOf(seconds) > end;
  const span = `the timeline runs from ${rounded(start / tickRate)} to ${rounded(end / tickRate)} s`;
  if (time !== undefined) playhead.seek(ticksOf(time));
  if (loop && ticksOf(loop[0]) < Math.min(ticksOf(loop[1]), end)) playhead.setRange(ticksOf(loop[0]), ticksOf(loop[1]));
  return [
    time !== undefined && isOutside(time) ? `time=${time}: ${span}` : [],
    loop?.some(isOutside) ? `loop=${loop}: ${span}` : [],
    camera !== undefined && !cameras.includes(camera) ? `camera=${camera}: the scene has no such camera` : [],
  ].flat();
}
