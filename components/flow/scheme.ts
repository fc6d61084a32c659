// Shallow water on a staggered grid, after Stelling and Duinmeijer (2003): velocities are advected by the same
// transfers that move the water, which conserves momentum. docs/flow.md gives the method in full.
import {
  inverseCubeRoot,
  nearReciprocal,
  reciprocal,
  roughReciprocal,
  roughRoot,
  squareRoot,
} from '../../engine/formulas/approximations.ts';
import { abs, clamp, constant, type Formula, flush, keep, max, min, select } from '../../engine/formulas/formula.ts';
import { type Assignment, type Stage, stage } from '../../engine/formulas/stage.ts';
import {
  type Axis,
  axes,
  cutoffDepth,
  levelOffset,
  outsideHeight,
  read,
  scratchPlanes,
  stillWet,
  uniform,
  wallHeight,
  wetDepth,
} from './planes.ts';
import { stairsBeside, vanes, withSlip, withVanes } from './stairs.ts';

/**
 * The largest Courant numbers: for waves, whose limit with this viscosity is 0.668, and for the current, whose is 0.5.
 */
const waveCourant = 0.64;
const currentCourant = 0.49;
/** Viscosity against changes of depth, over wave speed × cell size. It calms bores and the shortest waves. */
const viscosity = 0.04;
/** Seconds in which foam fades to 37%. */
const foamLifetime = 2;
const leastFoam = 4e-3;
/** Water whitens where it slows by more than this share of gravity. */
const breakingDeceleration = 0.3;
/** Water is calm below this Froude number, if it is this many metres deep. */
const calmFroude = 0.02;
const calmDepth = 0.01;

const [alongX, alongZ] = axes;
const step = uniform('step');
const gravity = uniform('gravity');
const depth = read('depth');
/**
 * Most of a lake is calm: slow, clear of foam, and far from any shore or step. The limiters and the guards have nothing
 * to do there, so it takes shorter formulas.
 */
const isCalm = read('calm').exceeds(0);
const withShortcuts = (...writes: Assignment[]): Stage => ({ writes, splitBy: isCalm });
const eachAxis = (write: (axis: Axis) => Assignment[]): Assignment[] => axes.flatMap(write);

/**
 * What a flow carries across the middle of four values in a row: the upwind one, with a slope under the monotonised
 * central limiter. Given the flow's `courant` number, it is the value at the middle of the substep.
 */
function carried(value: (offset: number) => Formula, forward: Formula, courant?: Formula): Formula {
  const upwind = select(forward, value(-1), value(0));
  const behind = upwind.minus(select(forward, value(-2), value(1)));
  const ahead = select(forward, value(0), value(-1)).minus(upwind);
  const central = behind.plus(ahead).times(0.25);
  const halfSlope = clamp(central, min(max(behind, ahead), 0), max(min(behind, ahead), 0));
  return upwind.plus(courant ? halfSlope.times(constant(1).minus(abs(courant))) : halfSlope);
}

/** The same with the central slope alone (Fromm 1968). */
function unlimited(value: (offset: number) => Formula, forward: Formula): Formula {
  const from = (upwind: number, ahead: number): Formula =>
    value(upwind).plus(
      value(upwind + ahead)
        .minus(value(upwind - ahead))
        .times(0.25),
    );
  return select(forward, from(-1, 1), from(0, -1));
}

/** What a value gains from its neighbours in a row, to first order, by the flows on either side of it. */
function drift(value: (offset: number) => Formula, before: Formula, after: Formula): Formula {
  const gain = (offset: number): Formula => value(offset).minus(value(0));
  return max(before, 0)
    .times(gain(-1))
    .minus(min(after, 0).times(gain(1)));
}

/** The part of the bed's rise across a face that is a step, since the slopes on either side do not explain it. */
function lip(axis: Axis): Formula {
  const rise = (offset: number): Formula => axis.cell('bed', offset).minus(axis.cell('bed', offset - 1));
  const slope = (offset: number): Formula => keep(constant(wallHeight / 2).exceeds(abs(rise(offset))), rise(offset));
  const up = rise(0)
    .minus(max(slope(-1), 0))
    .minus(max(slope(1), 0));
  const down = rise(0)
    .minus(min(slope(-1), 0))
    .minus(min(slope(1), 0));
  return flush(max(up, 0).plus(min(down, 0)));
}

const steps = select(
  stairsBeside.exceeds(0),
  1,
  keep(
    abs(lip(alongX))
      .plus(abs(lip(alongZ)))
      .exceeds(0),
    -1,
  ),
);

/** The depth before and after a face that is above its lip. */
const depthBefore = (axis: Axis): Formula => axis.cell('depth', -1).minus(max(axis.own('lip'), 0));
const depthAfter = (axis: Axis): Formula => depth.plus(min(axis.own('lip'), 0));

/** A face that has no water upwind has no velocity. */
function whereFed(axis: Axis, velocity: Formula): Formula {
  return keep(select(velocity.exceeds(0), depthBefore(axis), depthAfter(axis)).exceeds(cutoffDepth), velocity);
}

/** How deep the stream through a face is, and the depth that it takes from one cell to the other in this substep. */
function transfer(axis: Axis): Assignment[] {
  const plain = axis.own('velocity').times(axis.courantFactor);
  const courant = select(isCalm, plain, withVanes(axis, plain));
  const forward = courant.exceeds(0);
  const height = carried((offset) => axis.cell('depth', offset), forward, courant);
  const hindrance = max(axis.own('lip'), 0)
    .minus(axis.own('lip'))
    .plus(keep(forward, axis.own('lip')));
  const stream = select(isCalm, axis.cell('depth', -1).plus(depth).times(0.5), max(height.minus(hindrance), 0));
  return [
    [axis.own('stream'), stream],
    [axis.own('transfer'), stream.times(courant)],
  ];
}

/** Twice the velocity at the middle of a cell. */
const doubled = (axis: Axis): Formula => axis.own('velocity').plus(axis.own('velocity', 1));
const [doubledX, doubledZ] = axes.map(doubled);

const foamDrift = (axis: Axis): Formula =>
  drift((offset) => axis.cell('foam', offset), axis.own('velocity'), axis.own('velocity', 1)).times(axis.courantFactor);

const transfers = withShortcuts(
  ...eachAxis(transfer),
  [read('speed'), squareRoot(doubledX.times(doubledX).plus(doubledZ.times(doubledZ))).times(0.5)],
  [read('nextFoam'), select(isCalm, 0, read('foam').plus(foamDrift(alongX)).plus(foamDrift(alongZ)))],
);

/** Adds to the depth, and keeps what rounding drops (Kahan's summation). */
function deepen(gain: Formula): { readonly next: Formula; readonly carry: Formula } {
  const owed = gain.plus(read('carry'));
  const next = select(abs(gain).exceeds(1e-20), flush(max(depth.plus(owed), 0)), depth);
  return { next, carry: flush(owed.minus(next.minus(depth))) };
}

/** Manning's g n² / ∛depth, times the substep. */
export const roughnessAt = (water: Formula): Formula =>
  inverseCubeRoot(max(water, cutoffDepth)).times(uniform('friction').times(step));

/** Applies the transfers to the depths, and works out what follows from the new depth: damping, friction and foam. */
function depths(): Stage {
  const inflow = (axis: Axis): Formula => axis.own('transfer').minus(axis.own('transfer', 1));
  const gain = keep(constant(outsideHeight).exceeds(read('bed')), inflow(alongX).plus(inflow(alongZ)));
  const { next, carry } = deepen(gain);
  const waveSquared = gravity.times(next);
  // The hollow under a floating body changes depths as it drifts, but stirs nothing.
  const surge = keep(constant(cutoffDepth).exceeds(read('displaced')), next.minus(depth));
  // Water whitens where it piles up in a bore, and where it is checked by a jump or an obstacle.
  const slowing = (axis: Axis): Formula =>
    abs(doubled(axis))
      .times(axis.own('velocity').minus(axis.own('velocity', 1)))
      .times(axis.cellsPerMetre);
  const excess = slowing(alongX)
    .plus(slowing(alongZ))
    .minus(gravity.times(2 * breakingDeceleration));
  const checked = clamp(excess.times(0.04), 0, 2).times(step);
  const breaking = clamp(surge.minus(step.times(0.5)), 0, step.times(2));
  const made = min(checked.plus(breaking).times(uniform('foaming')), 1);
  const faded = read('nextFoam').times(constant(1).minus(step.times(1 / foamLifetime)));
  const foam = faded.plus(made.times(constant(1).minus(faded)));
  return withShortcuts(
    [depth, next],
    [read('carry'), carry],
    [read('pressure'), keep(next.exceeds(cutoffDepth), roughRoot(waveSquared).times(surge))],
    [read('roughness'), roughnessAt(next)],
    [read('foam'), select(isCalm, 0, keep(next.exceeds(cutoffDepth), keep(foam.exceeds(leastFoam), foam)))],
  );
}

const level = (axis: Axis, offset: number): Formula =>
  axis.cell('bed', offset).plus(axis.cell('displaced', offset)).plus(axis.cell('depth', offset));

/**
 * The rise of the surface across a face. Water that falls off a lip gains no speed from the fall. Each level is rounded
 * before the two are compared, since rounding that differed from face to face would drive eddies in a still lake.
 */
function surfaceRise(axis: Axis): Formula {
  const rise = level(axis, 0).minus(level(axis, -1));
  return select(isCalm, rise, rise.plus(min(depthBefore(axis), 0).minus(min(depthAfter(axis), 0))));
}

/** Twice the transfer through the middle of a cell, and through the corner at the start of a face. */
const throughMiddle = (axis: Axis, offset = 0): Formula =>
  axis.own('transfer', offset).plus(axis.own('transfer', offset + 1));
const throughCorner = (axis: Axis, offset = 0): Formula =>
  axis.other('transfer', -1, offset).plus(axis.other('transfer', 0, offset));

/** Twice the depth at a face, and a rough reciprocal of that. */
const bothDepths = (axis: Axis): Formula => max(axis.cell('depth', -1).plus(depth), cutoffDepth);
const roughInverseDepth = (axis: Axis): Formula => roughReciprocal(bothDepths(axis));

/**
 * Gravity works on the mean depth of a face, but the water that rises or falls is its `stream`. Where the difference
 * would make energy, as when a film runs into a pool or a current rounds a bend, the push follows the stream. That
 * takes a sloping bed, so bores on a flat one keep their momentum exactly.
 */
function pushedShare(axis: Axis, rise: Formula): Formula {
  const excess = axis.own('stream').plus(axis.own('stream')).minus(bothDepths(axis)).times(roughInverseDepth(axis));
  const gains = excess.times(rise).times(axis.own('velocity')).exceeds(1e-20);
  const deepensDownhill = axis.cell('depth', -1).minus(depth).times(rise).exceeds(1e-20);
  return keep(deepensDownhill, keep(gains, clamp(excess, -1, 1))).plus(1);
}

/**
 * `driven` is the velocity after gravity alone. `pushed` is a first guess at the whole substep, and is what gets
 * advected: gravity in it keeps waves on a current from growing, and advection in it keeps eddies from doing so.
 */
const pushes = withShortcuts(
  ...eachAxis((axis) => {
    const [rise, own] = [surfaceRise(axis), axis.own('velocity')];
    const driven = own.minus(
      select(isCalm, rise, rise.times(pushedShare(axis, rise))).times(gravity.times(axis.courantFactor)),
    );
    const along = drift((offset) => axis.own('velocity', offset), throughMiddle(axis, -1), throughMiddle(axis));
    const across = drift((offset) => axis.own('velocity', 0, offset), throughCorner(axis), throughCorner(axis, 1));
    const guess = whereFed(axis, driven.plus(along.plus(across).times(roughInverseDepth(axis))));
    return [
      [axis.own('driven'), driven],
      [axis.own('pushed'), select(isCalm, driven, withSlip(axis, own, guess))],
    ];
  }),
);

/** Twice the momentum that crosses the middle of each cell, and the corner at the start of each face. */
const momenta = withShortcuts(
  ...eachAxis((axis) => {
    const [middle, corner] = [throughMiddle(axis), throughCorner(axis)];
    const carriedBy = (flow: Formula, value: (offset: number) => Formula): Formula =>
      select(isCalm, unlimited(value, flow.exceeds(0)), carried(value, flow.exceeds(0)));
    const along = carriedBy(middle, (offset) => axis.own('pushed', offset + 1));
    const across = carriedBy(corner, (offset) => axis.own('pushed', 0, offset));
    return [
      [axis.own('along'), middle.times(along)],
      [axis.own('across'), corner.times(across)],
    ];
  }),
);

/**
 * A face's velocity at the end of the substep. Momentum and depth are both doubled here. Manning's friction is taken
 * implicitly, so that it never turns the flow round.
 */
function velocity(axis: Axis): Formula {
  const [before, driven] = [axis.own('velocity'), axis.own('driven')];
  const momentum = axis
    .own('along', -1)
    .minus(axis.own('along'))
    .plus(axis.own('across').minus(axis.own('across', 0, 1)));
  const water = throughMiddle(axis, -1)
    .minus(throughMiddle(axis))
    .plus(throughCorner(axis).minus(throughCorner(axis, 1)));
  const stiffness = uniform('cellSize').times(axis.cellsPerMetre);
  const damping = axis
    .cell('pressure', -1)
    .minus(read('pressure'))
    .times(stiffness.times(2 * viscosity));
  const speeds = axis.cell('speed', -1).plus(read('speed'));
  const roughness = min(axis.cell('roughness', -1), read('roughness'));
  const drag = select(isCalm, speeds.times(read('roughness')), max(abs(before.plus(before)), speeds).times(roughness));
  const gained = momentum.minus(water.times(before)).plus(damping.minus(drag.times(driven)));
  const inertia = select(isCalm, axis.cell('depth', -1).plus(depth), bothDepths(axis).plus(drag));
  const next = driven.plus(gained.times(select(isCalm, nearReciprocal(inertia), reciprocal(inertia))));
  const opposite = select(axis.own('lip').exceeds(0), axis.own('pushed', -1), axis.own('pushed', 1));
  return flush(select(isCalm, next, withSlip(axis, opposite, whereFed(axis, next))));
}

const velocities = withShortcuts(...eachAxis((axis) => [[axis.own('velocity'), velocity(axis)]]));

/**
 * Finds each cell's demand, which is the substeps per second that it needs to stay stable, and whether it is calm. The
 * demand is 0 exactly where it is dry and still.
 */
function demands(): Stage {
  const crossings = (axis: Axis): Formula =>
    max(abs(axis.own('velocity')), abs(axis.own('velocity', 1))).times(axis.cellsPerMetre);
  const current = crossings(alongX).plus(crossings(alongZ));
  const waves = keep(
    depth.exceeds(cutoffDepth),
    roughRoot(gravity.times(depth)).times(max(alongX.cellsPerMetre, alongZ.cellsPerMetre)),
  );
  const demand = max(waves.times(1 / waveCourant).plus(current), current.times(1 / currentCourant));
  const unrest = read('foam').plus(abs(read('steps')));
  const shallowest = min(min(read('depth', -1), read('depth', 0, -1)), depth);
  const depthSum = read('depth', -1)
    .plus(read('depth', 0, -1))
    .plus(depth);
  const isEven = shallowest.exceeds(max(depthSum.times(0.25), calmDepth));
  const calm = keep(isEven, keep(waves.times(calmFroude).exceeds(current), keep(constant(1e-20).exceeds(unrest), 1)));
  return { ...stage([read('demand'), demand], [read('calm'), calm]), largest: demand };
}

/** A substep changes no cell but those with a demand, and those beside them. */
const besideDemand = (axis: Axis): Formula => max(axis.cell('demand', -1), axis.cell('demand', 1));

/** Adds the water of sources, and takes that of drains. */
function pours(): Stage {
  const { next, carry } = deepen(
    max(
      read('supply')
        .minus(max(read('drain'), 0))
        .times(step),
      constant(0).minus(depth),
    ),
  );
  const inside = constant(outsideHeight).exceeds(read('bed'));
  return stage([depth, keep(inside, next)], [read('carry'), keep(inside, carry)]);
}

/** Mixes in the momentum of what has just been poured. */
const thrusts = stage(
  ...eachAxis((axis) => {
    const own = axis.own('velocity');
    const brought = axis.own('thrust', -1).plus(axis.own('thrust')).times(step);
    const poured = axis.cell('supply', -1).plus(read('supply')).times(step);
    const mixed = own.plus(brought.minus(poured.times(own)).times(reciprocal(max(bothDepths(axis), poured))));
    const isOpen = constant(outsideHeight).exceeds(max(axis.cell('bed', -1), read('bed')));
    const isAtSource = keep(isOpen, max(poured, max(axis.cell('drain', -1), read('drain')))).exceeds(0);
    return [[own, select(isAtSource, flush(whereFed(axis, mixed)), own)]];
  }),
);

const wetLevel = keep(
  constant(wallHeight).exceeds(read('bed')),
  keep(depth.exceeds(wetDepth), max(level(alongX, 0).plus(levelOffset), 0)),
);
const driedAt = min(read('wetUntil'), uniform('time'));

/** The stages that run over whole blocks. `substepStages` and `FlowSolver` give their order. */
export const gridStages = {
  /** Runs where the bed has changed. */
  lips: stage(...eachAxis((axis) => [[axis.own('lip'), lip(axis)]]), ...vanes, [read('steps'), steps]),
  /** These two find the length of the next substep, and the blocks that it must run on. */
  demands: demands(),
  shores: { writes: [], largest: max(besideDemand(alongX), besideDemand(alongZ)) },
  transfers,
  depths: depths(),
  pushes,
  momenta,
  velocities,
  pours: pours(),
  thrusts,
  /** Runs on a block as it falls asleep. */
  clears: stage(...scratchPlanes.map((plane) => [read(plane), constant(0)] as const)),
  /** The first and the last stage of a tick. The last also finds the highest surface. */
  previousDepths: stage([read('depthBefore'), depth]),
  wetness: { ...stage([read('wetUntil'), select(depth.exceeds(wetDepth), stillWet, driedAt)]), largest: wetLevel },
} satisfies Record<string, Stage>;
