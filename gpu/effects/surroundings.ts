import { vec3 } from '../../engine/math/index.ts';
import { strongestWindOf, weatherOf } from '../../queries/effects/evaluator.ts';
import { particleGrounds } from '../../queries/effects/grounds.ts';
import { defineChannel } from '../core/graph/channel.ts';

/** What the frame's particles fly through and land on, with the strength of its gravity and of its strongest wind. */
export const surroundings = defineChannel('surroundings of effects', ({ reader }) => {
  const weather = weatherOf(reader);
  const strongestWind = strongestWindOf(weather);
  return { weather, grounds: particleGrounds(reader), gravity: vec3.length(weather.gravity), strongestWind };
});
