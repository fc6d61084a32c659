import { excavation } from '../components/shape/excavation.ts';
import type { Command } from '../engine/command.ts';
import type { System } from '../engine/system.ts';
import { ballistics } from './ballistics/ballistics.ts';
import { bodies, onBodies, physics } from './bodies/bodies.ts';
import { forceCommands } from './bodies/forces.ts';
import { craters } from './craters.ts';
import { detonation } from './detonation.ts';
import { effectCommands } from './effects/commands.ts';
import { drift } from './effects/drift.ts';
import { expiry } from './effects/expiry.ts';
import { trails } from './effects/trails.ts';
import { reset } from './flow/calls.ts';
import { filling, flowing } from './flow/flowing.ts';
import { flows } from './flow/flows.ts';
import { dousing } from './water/dousing.ts';

/** The schedule, top to bottom. A game's systems name a place in it, or come last. */
export const builtInSystems: readonly System[] = [
  filling,
  drift,
  onBodies('buoyancy'),
  bodies,
  ballistics,
  detonation,
  onBodies('blast'),
  craters,
  flowing,
  dousing,
  trails,
  expiry,
];

export const builtInResources = [excavation, physics, flows];

export const builtInCommands: readonly Command<never>[] = [...forceCommands, ...effectCommands, reset];
