import { defineComponent, type ViewOf } from '../../engine/component.ts';
import { RepriseError, refuseValue, unknownName } from '../../engine/error.ts';
import { field, type Values } from '../../engine/fields/field.ts';
import { clamp } from '../../engine/math/scalar.ts';
import type { Model } from '../shape/model.ts';
import { modelOf, shape } from '../shape/shape.ts';

/** The clips that one entity may be fading out of at once. */
export const mostFading = 3;

const seconds = { min: -1e12, max: 1e12, unit: 's' };
const startTime = field.number({ ...seconds, description: 'By default, when the clip or its speed was last changed' });
const offset = field.number({
  ...seconds,
  description: 'How far into the clip it is at `startTime`; by default at its start, or its end if it runs backwards',
});

const playbackFields = {
  clip: field.either([field.integer({ min: 0 }), field.string()], {
    default: 0,
    description: "A clip's name, or its number in the file",
  }),
  startTime: { ...startTime, default: 0 },
  offset: { ...offset, default: 0 },
  speed: field.number({ default: 1, min: -1e6, max: 1e6, description: '0 holds it still' }),
  loop: field.boolean({ default: true, description: 'Otherwise it stays at its end' }),
  blendTime: field.number({
    default: 0,
    min: 0,
    max: 1e6,
    unit: 's',
    description: 'How long each new clip takes to replace the one before',
  }),
  blendStart: field.number({ ...seconds, default: 0, description: 'By default, when the clip was started' }),
};

/** One clip as it is played. */
export type Playback = Values<typeof playbackFields>;

export const animation = defineComponent({
  name: 'animation',
  description: "Plays a clip of the entity's model, as a function of the world's time",
  fields: {
    ...playbackFields,
    startTime: field.derived(startTime),
    offset: field.derived(offset),
    blendStart: field.derived({ ...playbackFields.blendStart, default: undefined }),
    fading: field.list(field.object(playbackFields), {
      default: [],
      maxLength: mostFading,
      description: 'The clips that it blends from, oldest first. The world keeps it',
    }),
    settled: field.optional(
      field.object(playbackFields, { description: 'Kept by the world, to tell what a change has changed' }),
    ),
  },
  checkEntity(view) {
    const model = modelOf(view(shape));
    const clip = (view(animation) as Pick<Playback, 'clip'>).clip;
    if (!model || clipIndex(model, clip) >= 0) return;
    const path = ['animation', 'clip'];
    const names = model.clips.flatMap(({ name }) => name ?? []);
    if (model.clips.length === 0) throw new RepriseError('it has an animation, but its model has no clips', { path });
    if (typeof clip === 'string' && names.length > 0) throw unknownName('clip', clip, names, path);
    throw refuseValue(path, clip, `the number of one of its model's clips, from 0 to ${model.clips.length - 1}`);
  },
});

export type Animation = ViewOf<typeof animation>;

/** −1 if the model has no such clip. */
export function clipIndex(model: Model, clip: Playback['clip']): number {
  const { clips } = model;
  if (typeof clip === 'number') return clip < clips.length ? clip : -1;
  for (let index = 0; index < clips.length; index++) if (clips[index].name === clip) return index;
  const wanted = clip.normalize();
  return wanted === clip ? -1 : clipIndex(model, wanted);
}

/** Seconds into a clip of some `duration`. Before its start, it waits. */
export function clipTime(playback: Playback, duration: number, time: number): number {
  const played = playback.offset + Math.max(time - playback.startTime, 0) * playback.speed;
  if (!playback.loop || duration === 0) return clamp(played, 0, duration);
  return played - Math.floor(played / duration) * duration;
}

/** How much of the pose before it a clip has replaced. */
export function blendShare({ blendStart, blendTime }: Playback, time: number): number {
  return blendTime > 0 ? clamp((time - blendStart) / blendTime, 0, 1) : 1;
}

/** The clips that make up a pose, oldest first. The first makes all of it, and each of the rest replaces its share. */
export function activePlaybacks(fading: readonly Playback[], newest: Playback, time: number): Playback[] {
  if (fading.length === 0) return [newest];
  const all = [...fading, newest];
  return all.slice(
    Math.max(
      all.findLastIndex((playback) => blendShare(playback, time) === 1),
      0,
    ),
  );
}
