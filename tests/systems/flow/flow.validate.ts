import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flowDiagnostics, loadScene, sampleWater } from 'reprise';
import { describe, expect, test } from 'vitest';
import { table } from '../../reference-data.ts';
import { slantedChannel } from './channel.ts';
import { energyPeaks, isFalling, volumeDrift } from './endurance.ts';
import { plot } from './plot.ts';
import { badRestores } from './rewind.ts';
import { terrain, water } from './scenes.ts';
import { cases, errorOf, flume } from './solver/cases.ts';

function draw(path, title, panels) {
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, plot(title, panels));
}

const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** A case as a user would build it: a terrain, and water with an `initial`. Places are from its corner. */
async function build(
  { length, columns, rows = 1, bed = () => 0, level, velocityZ = () => 0, roughness = 0, edges = {} },
  ticks = 60,
) {
  const cellSize = length / columns;
  const half = [length / 2, (rows * cellSize) / 2];
  const middles = (count) => Array.from({ length: count }, (_, index) => (index + 0.5) * cellSize);
  const grid = (value) => middles(rows).map((z) => middles(columns).map((x) => value(x, z)));
  const flow = {
    cellSize,
    bedCeiling: 10,
    manningRoughness: roughness,
    initial: { level: grid(level), velocityZ: grid(velocityZ) },
    edges: { minX: 'closed', maxX: 'closed', minZ: 'closed', maxZ: 'closed', ...edges },
  };
  const ground = terrain([length, 2 * half[1]], cellSize / 2, (x, z) => bed(x + half[0], z + half[1]));
  const world = await loadScene(
    { entities: [{ shape: ground }, water(half, flow)] },
    { physics: false, tickRate: ticks },
  );
  const at = (x, z = half[1]) => ({ x, z, ...sampleWater(world, [x - half[0], z - half[1]]) });
  return { world, at, cells: () => grid(at).flat() };
}

async function run({ setup, seconds }, changes = {}) {
  const ticks = Math.round(60 * seconds);
  const { world, cells } = await build({ ...setup, ...changes }, ticks / seconds);
  world.step(ticks);
  return cells();
}

const published = {
  ritter: ['calc_ritter_1m', 'Ritter, 100 cells'],
  stoker: ['calc_stoker_1m', 'Stoker, 200 cells'],
  subcriticalBump: ['calc_bump_subcritical', 'Subcritical bump, 250 cells'],
  bumpWithShock: ['calc_bump_transcritical_shock', 'Bump with a shock, 250 cells'],
  macDonald: ['swashes_macdonald_short_shock', 'MacDonald, 100 cells'],
  thacker: ['swashes_thacker_2d_planar', 'Thacker, 100 × 100 cells'],
};

describe('the analytic cases', () => {
  test.each(Object.entries(published))('the formula for %s is that of its file', (name, [file]) => {
    // In the cell that holds its shock, MacDonald's file has a depth between those of the two sides.
    const points = table(file).filter((row) => name !== 'macDonald' || row.x_m !== 66.5);
    const rows = points.map((row) => ({ x: row.x_m, z: row.y_m, depth: row.h_m }));
    expect(rows.length).toBeGreaterThanOrEqual(99);
    expect(errorOf(rows, cases[name].exact)).toBeLessThan(1e-3);
    expect(errorOf(rows, (x, z) => cases[name].exact(1.05 * x, z))).toBeGreaterThan(1e-3);
  });

  test('meet their limits in a world', async () => {
    const panels = [];
    for (const [name, [, title]] of Object.entries(published)) {
      const { exact, limit, setup } = cases[name];
      const cells = await run(cases[name]);
      const error = errorOf(cells, exact);
      console.log(`${title}: ${percent(error)}`);
      expect(error, name).toBeLessThan(limit);
      const line = cells.filter(({ z }) => z === cells[cells.length >> 1].z);
      const fine = Array.from({ length: 401 }, (_, step) => (step * setup.length) / 400);
      const bed = (x) => setup.bed?.(x, line[0].z) ?? 0;
      panels.push({
        title: `${title}: ${percent(error)}`,
        labels: ['x (m)', 'surface (m)'],
        line: fine.map((x) => [x, bed(x) + exact(x, line[0].z)]),
        dots: line.filter(({ wet }) => wet).map(({ x, height }) => [x, height]),
        ground: setup.bed && fine.filter((_, step) => step % 2 === 0).map((x) => [x, bed(x)]),
      });
    }
    draw('docs/pictures/flow-accuracy.svg', 'Exact surfaces as lines, and simulated ones as dots', panels);
  });

  test("MacDonald's channel, on the bed of its file, beats FullSWOF_2D", async () => {
    const rows = table(published.macDonald[0]);
    const row = (x) => rows[Math.min(Math.floor(x), 99)];
    const error = errorOf(await run(cases.macDonald, { bed: (x) => row(x).z_m }), (x) => row(x).h_m);
    console.log(`MacDonald on the file's bed: ${percent(error)}`);
    const rival = table('solver_errors_fullswof2d').find((one) => one.case.startsWith('MacDo'));
    expect(error).toBeLessThan(Math.min(0.005, rival.h_relative_L1_computed));
  });

  test('the lake beside an emerged bump is that of its file after ten minutes', async () => {
    const rows = table('calc_bump_lake_emerged');
    const { world, at } = await build({ ...cases.subcriticalBump.setup, columns: 500, level: () => 0.1, edges: {} });
    world.step(36_000);
    for (const { x_m, h_m } of rows) expect(Math.abs(at(x_m).depth - (h_m > 1e-3 ? h_m : 0))).toBeLessThan(1e-5);
    expect(flowDiagnostics(world, world.find('water')).fastest).toBe(0);
  });
});

async function gauges(changes = {}) {
  const readings = table('lab_triangular_obstacle_gauges');
  const { world, at } = await build({ ...flume, ...changes });
  const places = [...new Set(readings.map(({ x_m }) => x_m))];
  const depths = [];
  for (; world.time < 41; world.step()) depths.push(places.map((x) => at(x).depth));
  const miss = ({ x_m, t_s, h_m }) => Math.abs(depths[Math.round(60 * t_s)][places.indexOf(x_m)] - h_m);
  const panels = places.map((x, index) => ({
    title: `Gauge at ${x} m`,
    labels: ['time (s)', 'depth (m)'],
    line: depths.flatMap((row, tick) => (tick % 6 || tick > 2400 ? [] : [[tick / 60, row[index]]])),
    dots: readings.filter(({ x_m }) => x_m === x).map(({ t_s, h_m }) => [t_s, h_m]),
  }));
  return { error: readings.reduce((sum, reading) => sum + miss(reading), 0) / readings.length, panels };
}

test("the flume's gauges are met to 4.5 cm, and with a rough bed they are not", async () => {
  const { error, panels } = await gauges();
  console.log(`Flume gauges: ${(100 * error).toFixed(2)} cm`);
  // This plot shows other people's readings, so it stays out of the docs.
  draw('out/flow-gauges.svg', 'Simulated depths as lines, and measured ones as dots', panels);
  expect(error).toBeLessThan(0.045);
  expect((await gauges({ roughness: 0.05 })).error).toBeGreaterThan(0.045);
});

describe('over ten minutes', () => {
  test('a closed basin keeps its volume to 1e-6 with bodies moving in it', async () => {
    const { drift } = await volumeDrift(600);
    console.log(`Volume drift: ${drift.toExponential(1)}`);
    expect(drift).toBeLessThan(1e-6);
  });

  test('one floater in a closed pool loses energy, with no spikes', async () => {
    const panels = [];
    for (const [title, setup] of Object.entries({
      'In 1 m of water': {},
      'With 10 cm under it': { density: 800, depth: 0.5 },
    })) {
      const peaks = await energyPeaks(600, setup);
      console.log(`${title}: ${peaks.map((peak) => peak.toPrecision(3))}`);
      expect.soft(isFalling(peaks), `${peaks}`).toBe(true);
      panels.push({
        title,
        labels: ['time (s)', 'log₁₀ of energy (J)'],
        dots: peaks.map((peak, index) => [10 * index, Math.log10(peak)]),
      });
    }
    draw(
      'docs/pictures/flow-energy.svg',
      'The greatest energy in each 10 s after a box drops into a closed pool',
      panels,
    );
  });
});

test('a restore at any of 300 ticks equals the straight run a second later', async () => {
  expect(await badRestores(300, 60)).toEqual([]);
});

test.each([5, 10, 20, 30, 38, 45])(
  "a channel at %d° to the grid runs within 7 in 100 of Manning's depth",
  async (degrees) => {
    const share = await slantedChannel(degrees);
    console.log(`${degrees}°: ${share.toFixed(3)} of Manning's depth`);
    expect(Math.abs(share - 1)).toBeLessThan(0.07);
  },
);
