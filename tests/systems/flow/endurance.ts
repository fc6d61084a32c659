import { flowStateOf, massProperties, math, readFlow, waterVolume } from 'reprise';
import { block, fence, g, pool } from './scenes.ts';

/** The most by which a closed basin's volume strays, as a share, while a paddle turns and things float and sink in it. */
export async function volumeDrift(seconds, flow = {}) {
  const { world, id, figures } = await pool([4, 4], flow);
  fence(world, [4, 4]);
  world.spawn(block([0, 0, 0], [1.5, 1, 0.2], { type: 'kinematic', angularVelocity: [0, 0.8, 0] }));
  for (const [index, density] of [300, 700, 950, 2000].entries())
    world.spawn(block([index % 2 ? 2.5 : -2.5, 1, index < 2 ? 1 : -1], [0.4, 0.3, 0.4], { density }));
  const volume = waterVolume(world, id);
  let drift = 0;
  for (let second = 0; second < seconds; second++) {
    world.step(60);
    drift = Math.max(drift, Math.abs(waterVolume(world, id) / volume - 1));
  }
  return { drift, fastest: figures().fastest };
}

/** Joules in a pool over a flat bed and in one floating box, over those of both at rest. */
function energyOf(world, id, box) {
  const state = flowStateOf(world, id);
  let [moving, level, squared] = [0, 0, 0];
  for (let row = 0; row < state.rows; row++)
    for (let column = 0; column < state.columns; column++) {
      const [bed, depth, displaced, u, v] = ['bed', 'depth', 'displaced', 'velocityX', 'velocityZ'].map((plane) =>
        readFlow(state, plane, row, column),
      );
      moving += (depth * (u * u + v * v)) / 2;
      level += bed + depth + displaced;
      squared += (bed + depth + displaced) ** 2;
    }
  const cells = state.rows * state.columns;
  const waves = 1000 * state.cellSize[0] * state.cellSize[1] * (moving + (g * (squared - (level * level) / cells)) / 2);
  const { mass, inertia } = massProperties(world, box);
  const { velocity, angularVelocity: spin } = world.get(box, 'body');
  const turning = spin.reduce((sum, a, i) => sum + a * spin.reduce((inner, b, j) => inner + inertia[i][j] * b, 0), 0);
  const { position, rotation } = world.get(box, 'transform');
  const half = world.get(box, 'shape').halfExtents;
  const rise = half.map((length, axis) => length * math.quat.rotate(math.quat.conjugate(rotation), [0, 1, 0])[axis]);
  /** The work to push the box this far under, less that of its weight. */
  function potential(height, [x, y, z]) {
    let sum = 0;
    for (let a = -0.975; a < 1; a += 0.05)
      for (let c = -0.975; c < 1; c += 0.05) {
        const middle = height + a * x + c * z;
        sum += (Math.max(y - middle, 0) ** 2 - Math.max(-y - middle, 0) ** 2) / (4 * y * 1600);
      }
    return g * (mass * height + 8000 * half[0] * half[1] * half[2] * sum);
  }
  const least = potential(half[1] - mass / (4000 * half[0] * half[2]), [0, half[1], 0]);
  const lifted = potential(position[1] - level / cells, rise) - least;
  return waves + (mass * Math.hypot(...velocity) ** 2 + turning) / 2 + lifted;
}

/** The greatest energy in each 10 s after a box drops into a closed pool. `disturb` is called every second. */
export async function energyPeaks(seconds, { cellSize = 0.25, density = 500, depth = 1 } = {}, disturb = () => {}) {
  const { world, id } = await pool([3, 3], { cellSize }, depth);
  fence(world, [3, 3]);
  const box = world.spawn(block([0.7, 0.55, 0.3], [0.5, 0.25, 0.5], { density, velocity: [0.5, 0, 0] }));
  const start = energyOf(world, id, box);
  const peaks = new Array(seconds / 10).fill(0);
  for (let sample = 0; sample < 5 * seconds; sample++) {
    world.step(12);
    if (sample % 5 === 4) disturb(world, box);
    const window = Math.floor(sample / 50);
    peaks[window] = Math.max(peaks[window], energyOf(world, id, box));
  }
  return [start, ...peaks];
}

export const isFalling = (values) => values.every((value, index) => index === 0 || value < values[index - 1]);
