import { waterVolume } from 'reprise';
import { block, energyOf, fence, pool } from './scenes.ts';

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
