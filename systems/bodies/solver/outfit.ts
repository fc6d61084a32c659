import { type Body, body } from '../../../components/body.ts';
import type { Component } from '../../../engine/component.ts';
import type { Context } from '../../../engine/context.ts';
import { hasWeight, isFragment } from '../../../queries/solids/solid.ts';
import type { Solids } from '../../../queries/solids/solids.ts';
import { combined, type Lump, scaledLump } from '../mass.ts';
import { bodySpecs } from '../rapier/body-specs.ts';
import type { LumpCache } from '../rapier/lumps.ts';
import * as rapier from '../rapier/rapier.ts';
import { extentOf } from './extent.ts';
import { edit, slots } from './mirror.ts';
import type { BodyProxy } from './proxy.ts';

/** `loose` is the matter of a body that has no collider to hold it. */
function configure(native: rapier.RigidBody, locks: number, settings: Body, heft: number, loose?: Lump): void {
  const { mass = 0, center = [0, 0, 0], moments = [0, 0, 0] } = loose ?? {};
  const isFree = (bit: number): boolean => !(locks & bit);
  native.setAdditionalMassProperties(
    mass,
    rapier.vectorAt(center),
    rapier.vectorAt(moments),
    rapier.rotationAt([0, 0, 0, 1]),
    false,
  );
  native.setEnabledTranslations(isFree(1), isFree(2), isFree(4), false);
  native.setEnabledRotations(isFree(8), isFree(16), isFree(32), false);
  native.recomputeMassPropertiesFromColliders();
  native.setLinearDamping(settings.linearDamping / heft);
  native.setAngularDamping(settings.angularDamping / heft);
  native.setGravityScale(settings.gravityScale / heft, false);
}

/** Gives bodies their size, their mass and their colliders. */
export class Outfitter {
  constructor(
    private readonly context: Context<Component>,
    private readonly solids: Solids,
    private readonly lumps: LumpCache,
  ) {}

  /** A dynamic body that is in a region also gets its colliders there, and counts as edited if they change. */
  fit(proxy: BodyProxy): void {
    const { id, mirror, region } = proxy;
    const parts = this.solids.byBody.get(id) ?? [];
    if (proxy.isKinematic) {
      proxy.extent = extentOf(parts, [0, 0, 0]);
      return;
    }
    const settings = this.context.view(id, body) as Body;
    const weighty = parts.filter(hasWeight);
    const own = this.lumps.weigh(weighty, settings);
    const heft = 1 + settings.addedMass / own.reduce((sum, { mass }) => sum + mass, 0);
    const lumps = own.map((lump) => scaledLump(lump, heft));
    const specs = bodySpecs(
      parts,
      settings,
      lumps,
      mirror[slots.stepHeight] < 0 ? undefined : mirror[slots.stepHeight],
    );
    proxy.matter = combined(lumps, [0, 0, 0, 1]);
    proxy.leastInertia = lumps.reduce((sum, { moments }) => sum + Math.min(...moments), 0);
    proxy.extent = extentOf(parts, proxy.matter.center);
    proxy.hasHull = specs.some(({ role }) => role === 'hull');
    proxy.isRubble = parts.length > 0 && parts.every(isFragment);
    proxy.isPiece = proxy.isRubble && parts.length === 1;
    if (!region) return;
    for (const scenery of proxy.scenery) region.stale.add(scenery);
    if (region.colliders.fit(id, specs, proxy.handle)) proxy.edits |= edit.settings;
    if (proxy.edits & edit.settings)
      configure(region.nativeOf(proxy), mirror[slots.locks], settings, heft, weighty.length ? undefined : lumps[0]);
  }
}
