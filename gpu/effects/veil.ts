import { defineChannel } from '../core/graph/channel.ts';

/** Whether a host will draw transparent objects among this frame's effects. */
export const hasVeil = defineChannel('has veil', () => false);
