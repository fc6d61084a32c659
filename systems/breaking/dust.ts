import { effect } from '../../components/effects/effect.ts';
import { substances } from '../../components/shape/substances.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { clamp, quat, vec3 } from '../../engine/math/index.ts';
import type { Wreck } from './wreck.ts';

/** Breaks within a cube of this many pieces a side share one cloud, and a solid raises no more than `mostClouds` at once. */
const cloudSide = 6;
const mostClouds = 4;

/** With this many effects in the world, a break needs 1 m² of new faces to show; with twice as many, 4 m². */
const usualEffects = 60;

interface Cloud {
  /** m² of new faces. Its place and its velocity are sums that are weighted by those. */
  area: number;
  place: vec3.Vec3;
  velocity: vec3.Vec3;
}

/** Spawns chips and dust where bonds have parted. `heirs` has the fragment that each loose piece is now in. */
export function raiseDust(
  context: Context<Component>,
  { subject, kicks }: Wreck,
  heirs: ReadonlyMap<number, number>,
  cause: readonly unknown[],
): void {
  const { cutting, kept, pieces } = subject.form;
  const here = new Set(kept);
  const clouds = new Map<string, Cloud>();
  for (const [piece, heir] of heirs) {
    for (const { first, second, area, center } of cutting.pieces[piece].bonds) {
      const other = first === piece ? second : first;
      if (!here.has(other) || heir <= (heirs.get(other) ?? 0)) continue;
      const key = center.map((at) => Math.floor(at / (cloudSide * pieces.size))).join();
      const cloud = clouds.get(key) ?? { area: 0, place: [0, 0, 0], velocity: [0, 0, 0] };
      cloud.area += area;
      cloud.place = vec3.addScaled(cloud.place, center, area);
      cloud.velocity = vec3.addScaled(cloud.velocity, kicks.get(piece) ?? [0, 0, 0], area);
      clouds.set(key, cloud);
    }
  }
  const { color, dustiness } = substances[subject.settings.material];
  const crowding = context.peek(effect).count / usualEffects;
  const largest = [...clouds.values()]
    .filter(({ area }) => area > crowding * crowding)
    .sort((a, b) => b.area - a.area)
    .slice(0, mostClouds);
  for (const [index, { area, place, velocity }] of largest.entries()) {
    const position = subject.toWorld(vec3.scale(place, 1 / area));
    const [width, speed] = [Math.sqrt(area), vec3.length(velocity) / area];
    const rotation = speed > 1 ? quat.between([0, 1, 0], vec3.normalize(velocity)) : undefined;
    const chips = {
      color,
      size: pieces.size / 5,
      radius: Math.min(width / 3, 2 * pieces.size),
      count: clamp(Math.round((6 * width) / pieces.size), 6, 90),
      speed: clamp(1.5 * speed, 3, 30),
    };
    const spawn = (preset: string, parameters: object): number =>
      context.spawn(
        { transform: { position, rotation }, effect: { preset, parameters } },
        { cause: [...cause, preset, index] },
      );
    spawn('chips', chips);
    const size = dustiness * Math.min(0.7 * width, cloudSide * pieces.size);
    if (size > 0) spawn('dust', { color, size, lifetime: clamp(3 * size, 1.5, 9) });
  }
}
