import {
  type Animation,
  activePlaybacks,
  animation,
  clipIndex,
  clipTime,
  mostFading,
  type Playback,
} from '../../components/animation/animation.ts';
import { articulation } from '../../components/animation/articulation.ts';
import { modelOf, shape } from '../../components/shape/shape.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { RepriseError } from '../../engine/error.ts';
import { moveAttached, requireParentNode } from './attachments.ts';

const playbackOf = ({ clip, startTime, offset, speed, loop, blendTime, blendStart }: Playback): Playback => ({
  clip,
  startTime,
  offset,
  speed,
  loop,
  blendTime,
  blendStart,
});

/**
 * A new clip or a new `startTime` starts the clip afresh, and what was playing fades out under it. Any other change goes
 * on from the pose that there is.
 */
export function settleAnimation(context: Context<Component>, id: number, given: Partial<Animation>): void {
  const model = modelOf(context.view(id, shape));
  if (!model) throw new RepriseError('an animation needs a shape that is a mesh', { path: [animation.name] });
  const { time } = context;
  const now = context.view(id, animation) as Animation;
  const before = now.settled;
  const clip = clipIndex(model, now.clip);
  const { duration } = model.clips[clip];
  const beginning = now.speed < 0 ? duration : 0;
  let { startTime = time, offset = beginning, blendStart = startTime, fading } = now;
  const restarts = given.startTime !== undefined && given.startTime !== before?.startTime;
  if (before && (restarts || clipIndex(model, before.clip) !== clip)) {
    startTime = given.startTime ?? time;
    offset = given.offset ?? beginning;
    blendStart = given.blendStart ?? Math.max(startTime, time);
    fading = given.fading ?? (now.blendTime > 0 ? activePlaybacks(fading, before, time).slice(-mostFading) : []);
  } else if (before) {
    if (now.blendTime !== before.blendTime && !given.fading)
      fading = activePlaybacks(fading, before, time).slice(0, -1);
    if (given.offset !== undefined) startTime = given.startTime ?? time;
    else if (time > startTime && (now.speed !== before.speed || now.loop !== before.loop))
      [startTime, offset] = [time, clipTime(before, duration, time)];
  }
  const settled = playbackOf({ ...now, startTime, offset, blendStart });
  context.set(id, { [animation.name]: { startTime, offset, blendStart, fading, settled } });
  moveAttached(context, id);
}

export function settleArticulation(context: Context<Component>, id: number): void {
  requireParentNode(context, id, articulation.name, context.view(id, articulation)?.node as string);
  moveAttached(context, context.parentOf(id) as number);
}
