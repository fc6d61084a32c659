import type { Explosion } from '../../components/explosion/explosion.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { ActiveEffect } from '../effects/active.ts';
import { explosionSize, groundLevel, sprayColor, sprayDuration, spraySize } from '../effects/bursts.ts';
import { addGlow } from '../effects/glow.ts';
import { flameRadiance } from '../effects/heat.wesl';
import { effectSettings } from '../effects/settings.ts';
import { addEmitter } from '../particles/emitters.ts';

/** These are in seconds, for a charge of 1 kg. */
const bubbleDuration = 3.5;
const flashDuration = 0.09;
const bubbleCount = 40;
const sprayCount = 330;

/** Adds what a water burst has beside its column, which is a cloud. */
export function addWaterBurst(frame: Frame, effect: ActiveEffect<Explosion>): void {
  const { fields, position } = effect;
  const pace = chargeScale(fields);
  const age = effect.age / pace;
  const size = explosionSize(frame, fields);
  const ground = groundLevel(frame, effect);
  const common = { age, pace, ground, seed: fields.seed, color: sprayColor };
  if (age < flashDuration) {
    addGlow(frame, position, 0.6 * size, vec3.scale(flameRadiance(1.3), 1 - age / flashDuration));
    addEmitter(frame, {
      ...common,
      kind: 'hitFlash',
      count: 1,
      position,
      size: 3 * size,
      reach: 3 * size,
      duration: flashDuration,
    });
  }
  if (!frame.settings(effectSettings).sparks) return;
  if (age < bubbleDuration && position[1] < ground)
    addEmitter(frame, {
      ...common,
      kind: 'bubbles',
      count: bubbleCount,
      position,
      size,
      reach: 8 * size,
      duration: bubbleDuration,
    });
  const thrown = 1.5 * spraySize(frame, effect);
  const foot: vec3.Vec3 = [position[0], ground, position[2]];
  const reach = 16 * thrown + vec3.length(fields.startWind) * effect.age;
  if (age < sprayDuration)
    addEmitter(frame, {
      ...common,
      kind: 'spray',
      count: sprayCount,
      position: foot,
      size: thrown,
      reach,
      wind: fields.startWind,
      duration: sprayDuration,
    });
}
