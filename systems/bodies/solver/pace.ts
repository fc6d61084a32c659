import type { Step } from '../rapier/internals.ts';
import { slots } from './mirror.ts';
import type { BodyProxy } from './proxy.ts';

/** How a region gets through a tick. Each step finds contacts once, and solves them in some substeps. */
export interface Pace extends Step {
  readonly steps: number;
}

/** What a body needs of a pace, as multiples of the usual. */
export interface Demand {
  steps: number;
  substeps: number;
  stiffness: number;
}

/** A step is no longer than this many seconds at any tick rate, and usually has four substeps. */
const longestStep = 1 / 60;
export const usualSubsteps = 4;

/** Rapier brakes a body that turns more than π/4 in a step. The rest is left for what the step adds. */
const widestTurn = 0.7;

/** A contact sinks by 0.34 mm for each multiple of a body's weight that it bears, so this load gives 6 mm. */
const usualLoad = 18;

/** Above that load, stiffness rises with its root, less this slack. It comes with twice the substeps, or it would ring. */
const stiffSlack = 0.8;
const stiffest = 32;
const mostSteps = 512;

/** A blow may set a body spinning. Steps are spent on that guess only while they times the bodies are below this. */
const guessBudget = 32;

export const usualDemand = (): Demand => ({ steps: 1, substeps: 1, stiffness: 1 });

export const isUnusual = ({ steps, substeps, stiffness }: Demand): boolean => Math.max(steps, substeps, stiffness) > 1;

/** For a load in multiples of a body's own weight. */
const stiffnessFor = (load: number): number => Math.sqrt(load / usualLoad);

export const substepsFor = (load: number): number =>
  load > usualLoad ? 2 * stiffSlack * Math.min(stiffnessFor(load), stiffest) : 1;

/** Counts that double keep the substep the same as often as can be, and the impulses that start each step depend on it. */
function doubled(least: number, most: number): number {
  let count = 1;
  while (count < least && count < most) count *= 2;
  return count;
}

/**
 * Contacts start from the impulses of the last substep, which are wrong for one of another length. Rapier can only scale
 * them in every substep of a step, so after a change of pace one substep is taken by itself, as it is if `isForced`.
 */
export function split(step: Step, lastSubstep: number, isForced: boolean): Step[] {
  const { seconds, substeps } = step;
  const substep = seconds / substeps;
  const ratio = substep / (lastSubstep || substep);
  // Each factor takes a set of parameters, so it is the nearest power of two.
  const warmStart = doubled(ratio / Math.SQRT2, Infinity) / doubled(1 / (ratio * Math.SQRT2), Infinity);
  if (warmStart === 1 && !isForced) return [step];
  const first = { ...step, seconds: substep, substeps: 1, warmStart };
  return substeps > 1 ? [first, { ...step, seconds: seconds - substep, substeps: substeps - 1 }] : [first];
}

export class Pacer {
  readonly #usualSteps: number;
  /** The seconds of a usual step. */
  readonly usualStep: number;

  constructor(private readonly dt: number) {
    this.#usualSteps = Math.ceil(dt / longestStep - 1e-9);
    this.usualStep = dt / this.#usualSteps;
  }

  /** Raises a demand to that of a body. */
  include(demand: Demand, proxy: BodyProxy): void {
    if (proxy.isRubble) return;
    const turns = (proxy.spinAfter(this.dt) * this.usualStep) / widestTurn;
    demand.steps = Math.max(demand.steps, turns, proxy.sweepSteps / this.#usualSteps);
    demand.stiffness = Math.max(demand.stiffness, stiffnessFor(proxy.mirror[slots.load]));
  }

  /** Raises a demand for the spin that a body would get if its end were stopped, as one of `crowd` awake bodies. */
  includeBlow(demand: Demand, { speed, extent, isRubble }: BodyProxy, crowd: number): void {
    if (isRubble) return;
    const turns = (((1.5 * speed) / extent.radius || 0) * this.usualStep) / widestTurn;
    demand.steps = Math.max(demand.steps, Math.min(turns, guessBudget / crowd));
  }

  /** With `isWatched`, there are at least as many steps as there usually are substeps. */
  paceOf(demand: Demand, isWatched: boolean): Pace {
    const stiffness = doubled(demand.stiffness * stiffSlack, stiffest);
    const substeps = usualSubsteps * Math.max(demand.stiffness > 1 ? 2 * stiffness : 1, Math.ceil(demand.substeps));
    const share = Math.max(doubled(demand.steps, mostSteps), isWatched ? usualSubsteps : 1);
    const steps = share * this.#usualSteps;
    const each = Math.ceil(substeps / share);
    // A blow is spread over its contact points by going over them several times, so each step makes as many passes.
    const passes = demand.steps > 1 ? Math.ceil(usualSubsteps / each) : 1;
    return { steps, seconds: this.dt / steps, substeps: each, passes, stiffness, warmStart: 1 };
  }
}
