import type { BodyProxy } from './proxy.ts';
import { standardGravity } from './rest.ts';

interface Tie {
  readonly bodies: readonly (BodyProxy | undefined)[];
  readonly record: { readonly strain: number };
}

/** A chain of this many links stretches about as much as a contact sinks under the same load. */
const usualLinks = 10;

/** A chain that hangs between two fixed points is pulled by about this many times its weight. */
const spanningTension = 2.5;

/**
 * Joints give a little in each substep, by their load over the mass of their lighter body, and a chain adds that up.
 * This gives the worst such load among some joints, in multiples of a link's weight. It is foreseen from the masses as
 * well as measured, since a chain that has once stretched is flung back when it is stiffened.
 */
export function chainLoad(ties: readonly Tie[]): number {
  const tiesOf = new Map<BodyProxy, Tie[]>();
  for (const tie of ties)
    for (const body of tie.bodies) if (body?.matter && !tiesOf.get(body)?.push(tie)) tiesOf.set(body, [tie]);
  const seen = new Set<BodyProxy>();
  let worst = 0;
  for (const start of tiesOf.keys()) {
    if (seen.has(start)) continue;
    const chain = new Set([start]);
    let [anchors, links, lightest, measured, total, heaviest] = [0, 0, Infinity, 0, 0, 0];
    for (const body of chain) {
      const own = tiesOf.get(body) ?? [];
      seen.add(body);
      total += body.mass;
      heaviest = Math.max(heaviest, body.mass);
      if (own.length > 1) [links, lightest] = [links + 1, Math.min(lightest, body.mass)];
      for (const { bodies, record } of own) {
        const other = bodies[0] === body ? bodies[1] : bodies[0];
        if (!other?.matter) anchors++;
        else {
          chain.add(other);
          measured = Math.max(measured, record.strain / (body.mass * standardGravity));
        }
      }
    }
    const hanging = anchors ? total * (anchors > 1 ? spanningTension : 1) : total - heaviest;
    worst = Math.max(worst, Math.max(hanging / lightest, measured) * Math.max(links / usualLinks, 1));
  }
  return worst;
}
