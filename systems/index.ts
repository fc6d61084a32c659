import { type BuiltIn, definitions } from '../components/index.ts';
import { excavation } from '../components/shape/excavation.ts';
import type { Command } from '../engine/command.ts';
import type { Component } from '../engine/component.ts';
import type { ResourceType } from '../engine/resource.ts';
import type { System } from '../engine/system.ts';
import { barrierHistories } from '../queries/barriers/history.ts';
import { groundBurns } from '../queries/burning/ground-burns.ts';
import { effectHistories } from '../queries/effects/history.ts';
import { wakeTrails } from '../queries/water/wakes/trails.ts';
import { attachments, settleAttachment } from './animation/attachments.ts';
import { settleAnimation, settleArticulation } from './animation/settle.ts';
import { ballistics } from './ballistics/ballistics.ts';
import { roundSamples } from './ballistics/forecast.ts';
import { settleHit, settleLaunch, settleProjectile } from './ballistics/settle.ts';
import { blast } from './blast/blast.ts';
import { bodies, bodyCodeOf, physics } from './bodies/bodies.ts';
import { forceCommands } from './bodies/forces.ts';
import { settleJoint } from './bodies/joint-frames.ts';
import { keepMotion, keepPlace } from './bodies/set-free.ts';
import { settleVehicle } from './bodies/settle-vehicle.ts';
import { breakableSamples, breaking, clearing } from './breaking/breaking.ts';
import { checkBreakable } from './breaking/recipe.ts';
import { burning, burningSamples } from './burning/burning.ts';
import { barriers } from './effects/barriers.ts';
import { effectCommands } from './effects/commands.ts';
import { drift } from './effects/drift.ts';
import { expiry } from './effects/expiry.ts';
import { settleOwnEffect } from './effects/histories.ts';
import { settleFire } from './effects/settle-fire.ts';
import { trails } from './effects/trails.ts';
import { craters } from './explosion/craters.ts';
import { detonation } from './explosion/detonation.ts';
import { settleExplosion } from './explosion/settle.ts';
import { reset } from './flow/calls.ts';
import { checkFlowChange } from './flow/checks.ts';
import { filling, flowing } from './flow/flowing.ts';
import { flows } from './flow/resource.ts';
import { settleSmoke, smoking } from './smoke/smoke.ts';
import { bodySamples, buoyancy } from './water/buoyancy.ts';
import { keepClock } from './water/clock.ts';
import { dousing, fireSamples } from './water/dousing.ts';

/** The hooks of definitions that must look at the rest of the world, such as to fill in derived fields. */
const hooks: Partial<Record<BuiltIn['name'], Pick<Component, 'revise' | 'settle' | 'setFree' | 'checkEntity'>>> = {
  transform: { setFree: keepPlace },
  animation: { settle: settleAnimation },
  articulation: { settle: settleArticulation },
  attachment: { settle: settleAttachment },
  body: { setFree: keepMotion },
  joint: { settle: settleJoint },
  vehicle: { settle: settleVehicle },
  breakable: {
    checkEntity: checkBreakable,
    settle: (context, id) => bodyCodeOf<typeof import('./breaking/subject.ts')>(context)?.settleBreakable(context, id),
  },
  explosion: { settle: (context, id) => settleExplosion(context, id) },
  projectile: { settle: settleProjectile },
  launch: { settle: settleLaunch },
  hit: { settle: settleHit },
  fire: { settle: settleFire },
  smoke: { settle: settleSmoke },
  effect: { settle: settleOwnEffect },
  water: { revise: keepClock },
  flow: { revise: checkFlowChange },
};

export const builtInComponents = definitions.map((definition) => {
  const own = hooks[definition.name];
  return own ? Object.freeze({ ...definition, ...own }) : definition;
}) as unknown as typeof definitions;

/** The schedule, top to bottom. A game's systems name a place in it, or come last. */
export const builtInSystems: readonly System[] = [
  filling,
  drift,
  attachments,
  buoyancy,
  bodies,
  breaking,
  ballistics,
  detonation,
  blast,
  craters,
  clearing,
  flowing([bodySamples, roundSamples, fireSamples, burningSamples, breakableSamples]),
  dousing,
  burning,
  trails,
  smoking,
  barriers,
  expiry,
];

/** Rapier is large, so it and all that acts only on bodies are loaded by the first world that has this resource. */
const loadedPhysics: typeof physics = {
  name: physics.name,
  async create(context) {
    const code = await import('./body-code.ts');
    return Object.assign(await code.createPhysics(context), { code });
  },
};

export const builtInResources: readonly ResourceType[] = [
  excavation,
  loadedPhysics,
  flows,
  wakeTrails,
  effectHistories,
  barrierHistories,
  groundBurns,
];

export const builtInCommands: readonly Command<never>[] = [...forceCommands, ...effectCommands, reset];
