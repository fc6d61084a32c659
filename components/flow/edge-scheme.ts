import { inverseCubeRoot, reciprocal, squareRoot } from '../../engine/formulas/approximations.ts';
import {
  abs,
  type CellRead,
  constant,
  type Formula,
  flush,
  keep,
  max,
  min,
  select,
} from '../../engine/formulas/formula.ts';
import { type Stage, stage } from '../../engine/formulas/stage.ts';
import { type Axis, axes, cutoffDepth, read, uniform, wallHeight } from './planes.ts';
import { roughnessAt } from './scheme.ts';

/** A closed edge needs no stage: the cells around the grid are walls. */
export const edgeKinds = ['open', 'level', 'inflow'] as const;
export const sides = ['minX', 'maxX', 'minZ', 'maxZ'] as const;
export type Side = (typeof sides)[number];

/** A bed that falls less than this towards an open edge counts as flat. */
const flatSlope = 5e-5;

/**
 * The three stages of an edge, each run on the cells just inside it. They read their boundary values from the cell
 * just outside. There, `supply` is the starting level for an open edge, the held level for a `level` edge, and the
 * inflow per metre for an `inflow` edge. `drain` is the outward speed that the water at an open edge started with.
 */
function edge(axis: Axis, outward: 1 | -1): Record<'Transfers' | 'Pushes' | 'Velocities', Stage> {
  const face = outward > 0 ? 1 : 0;
  const [gravity, depth, bed] = [uniform('gravity'), read('depth'), read('bed')];
  const given = axis.cell('supply', outward);
  const depthBeyond = max(given.minus(bed), 0);
  const leaving = axis.own('velocity', face).times(outward);
  const inner = axis.own('velocity', 1 - face).times(outward);
  const lag = leaving.minus(inner);
  const wave = squareRoot(gravity.times(depth));
  const waveBeyond = squareRoot(gravity.times(depthBeyond));
  const byKind = (open: Formula, level: Formula, inflow: Formula): Formula => {
    const kind = uniform('edgeKind');
    const value = select(kind.exceeds(1.5), inflow, select(kind.exceeds(0.5), level, open));
    return flush(keep(constant(wallHeight).exceeds(bed), value.times(outward)));
  };
  const whereWet = (velocity: Formula): Formula =>
    keep(select(velocity.exceeds(0), depth, depthBeyond).exceeds(cutoffDepth), velocity);

  // Waves run out, and the slope of the ground goes on. A step or a wall beside the edge is no slope.
  const drop = (offset: number): Formula =>
    axis.cell('ground', -outward * (offset + 1)).minus(axis.cell('ground', -outward * offset));
  const fall = keep(constant(wallHeight).exceeds(axis.cell('ground', -outward * 2)), max(min(drop(0), drop(1)), 0));
  const radiated = leaving.plus(gravity.times(fall).minus(leaving.plus(wave).times(lag)).times(axis.courantFactor));
  const drag = abs(leaving).times(roughnessAt(depth));
  const running = radiated.minus(radiated.times(drag).times(reciprocal(max(depth, cutoffDepth).plus(drag))));
  // Where the ground does not fall, the water outside is taken to stay at its starting level and speed. The water
  // inside spills into it, at the critical speed at most.
  const spilling = min(wave, wave.minus(waveBeyond).times(2).plus(axis.cell('drain', outward)));
  const onFlat = select(inner.exceeds(wave), running, spilling);
  const open = max(select(constant(flatSlope).exceeds(fall.times(axis.cellsPerMetre)), onFlat, running), 0);

  // The level is held on the face, half a cell away. Water comes in no faster than critically.
  const head = depth.plus(read('displaced')).minus(depthBeyond);
  const driven = leaving.plus(gravity.times(head).times(2).minus(abs(leaving).times(lag)).times(axis.courantFactor));
  const level = max(driven, constant(0).minus(waveBeyond));

  const thin = inverseCubeRoot(max(gravity.times(given), 1e-12));
  const critical = gravity.times(given).times(thin.times(thin));
  const inflow = constant(0).minus(min(given.times(reciprocal(max(depth, cutoffDepth))), critical));

  const discharge = leaving.times(select(leaving.exceeds(0), depth, depthBeyond));
  const narrow = (target: CellRead, value: Formula): Stage => ({ ...stage([target, value]), narrow: true });
  return {
    Transfers: narrow(
      axis.own('transfer', face),
      byKind(max(discharge, 0), discharge, constant(0).minus(given)).times(axis.courantFactor),
    ),
    Pushes: narrow(axis.own('pushed', face), byKind(whereWet(open), whereWet(level), inflow)),
    Velocities: narrow(axis.own('velocity', face), axis.own('pushed', face)),
  };
}

export type EdgeStage = `${Side}${keyof ReturnType<typeof edge>}`;

export const edgeStages = Object.fromEntries(
  sides.flatMap((side, index) =>
    Object.entries(edge(axes[index >> 1], index % 2 ? 1 : -1)).map(([name, made]) => [`${side}${name}`, made]),
  ),
) as Record<EdgeStage, Stage>;
