import type { Vec3 } from 'reprise';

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
}

const rounded = (value: number): number => Number(value.toFixed(5));

export function writeLink({ scene, time, camera, pose }: Link): string {
  const view = pose && [...pose.position, ...pose.target, ...(pose.orthoHeight ? [pose.orthoHeight] : [])];
  const parts = { scene, time: time === undefined ? time : rounded(time), camera, view: view?.map(rounded).join() };
  const given = Object.entries(parts).flatMap(([key, value]) => (value === undefined ? [] : [[key, `${value}`]]));
  return `?${new URLSearchParams(given)}`.replaceAll('%2C', ',');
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
  const view = numbers(
    'view',
    (values) =>
      (values.length === 6 || (values.length === 7 && values[6] >= 0.001 && values[6] <= 1e6)) &&
      [0, 1, 2].some((axis) => values[axis] !== values[axis + 3]),
  );
  const pose = view && { position: view.slice(0, 3) as Vec3, target: view.slice(3, 6) as Vec3, orthoHeight: view[6] };
  return { scene: query.get('scene') ?? undefined, camera: query.get('camera') ?? undefined, time, pose, ignored };
}
