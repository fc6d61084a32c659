import type { Emitter } from '../../queries/effects/emitter.ts';
import { defineChannel, defineList } from '../core/graph/channel.ts';

/** The effects that show in the picture's moment, in a list for each component that is drawn as one. */
export const emitterLists = defineList<readonly Emitter[]>('emitters');
/** Whether the frame has any particles to lay over the picture. */
export const hasSprites = defineChannel('sprites', () => false);
