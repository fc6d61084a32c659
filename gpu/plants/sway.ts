import { airOf } from '../../components/air.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import { vec3 } from '../../engine/math/index.ts';
import { Caster } from '../../queries/solids/caster.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import type { Frame } from '../core/graph/frame.ts';
import { activeExplosions } from '../effects/active.ts';
import swayModule, { blastSectors, farthestBlast, mostBlasts, ringing, swayPeriod } from './sway.wesl';

/** Provides the wind, and the nearest blasts that plants still swing from. */
export function provideSway(frame: Frame): void {
  const { reader, snapshot, view } = frame;
  const near = activeExplosions(frame)
    .filter(
      ({ age, fields }) => age < ringing + (farthestBlast * chargeScale(fields)) / 340 && fields.burst !== 'water',
    )
    .sort((a, b) => vec3.length(a.position) - vec3.length(b.position))
    .slice(0, mostBlasts);
  const [blasts, scales, reaches] = [mostBlasts, 1, blastSectors].map((vectors) => new Float32Array(4 * vectors));
  for (const [index, { position, age, fields }] of near.entries()) {
    blasts.set([...position, age], 4 * index);
    scales[index] = chargeScale(fields);
    const caster = new Caster(solidsOf(reader), (solid, inside) => !inside && !solid.kind.isLandscape);
    const origin = vec3.add(vec3.add(position, view.position), [0, 0.05, 0]);
    for (let sector = 0; sector < blastSectors; sector++) {
      const angle = (2 * Math.PI * sector) / blastSectors;
      caster.ray.aim(origin, [Math.cos(angle), 0, Math.sin(angle)], farthestBlast * scales[index]);
      caster.cast();
      reaches[4 * sector + index] = Math.max(caster.ray.reach, 1e-3);
    }
  }
  const clock = snapshot.time % swayPeriod;
  frame.provide(swayModule, {
    sway: { wind: airOf(reader).wind, clock, blastCount: near.length, blasts, scales, reaches },
  });
}
