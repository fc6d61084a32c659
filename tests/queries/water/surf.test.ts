import { loadScene, sampleWater } from 'reprise';
import { describe, expect, test } from 'vitest';

const [g, slope, wavelength] = [9.81, 0.02, 100];
const frequency = Math.sqrt((2 * Math.PI * g) / wavelength);
const ticks = Math.round((60 * 2 * Math.PI) / frequency);

/** Each rises along X, through the water's level at x = 0. */
const beaches = {
  terrain: { shape: { kind: 'terrain', size: [1000, 400], heights: [0, 1].map(() => [-500 * slope, 500 * slope]) } },
  plane: {
    transform: { rotation: [0, 0, Math.sin(Math.atan(slope) / 2), Math.cos(Math.atan(slope) / 2)] },
    shape: { kind: 'plane' },
  },
};

const coast = (beach, wave, surf = true) =>
  loadScene(
    { entities: [beach, { water: { waves: [{ wavelength, ...wave }], surf } }] },
    { physics: false, record: false },
  );

/** The samples at each place, over one period. */
function record(world, places) {
  const samples = places.map(() => []);
  for (let tick = 0; tick < ticks; tick++) {
    for (const [index, place] of places.entries()) samples[index].push(sampleWater(world, place));
    world.step();
  }
  return samples;
}

const rangeOf = (samples) =>
  Math.max(...samples.map(({ height }) => height)) - Math.min(...samples.map(({ height }) => height));

function phaseOf(samples) {
  const part = (wave) =>
    samples.reduce((sum, { height }, tick) => sum + height * wave((2 * Math.PI * tick) / ticks), 0);
  return Math.atan2(part(Math.sin), part(Math.cos));
}

/** Solves ω² = g k tanh(k h). */
function wavenumberAt(depth) {
  let k = frequency / Math.sqrt(g * depth);
  for (let turn = 0; turn < 60; turn++) k = Math.sqrt((k * frequency ** 2) / (g * Math.tanh(k * depth)));
  return k;
}

describe('surf', () => {
  test.each(Object.keys(beaches))(
    "on a %s slows by the dispersion relation, and turns by Snell's law",
    async (kind) => {
      const world = await coast(beaches[kind], { amplitude: 0.02, direction: [Math.sqrt(3), 1] });
      for (const depth of [6, 2]) {
        const x = -depth / slope;
        const [before, after, left, right] = record(world, [
          [x - 3, 0],
          [x + 3, 0],
          [x, -3],
          [x, 3],
        ]).map(phaseOf);
        const [inshore, along] = [after - before, right - left].map(
          (turn) => ((turn + 2 * Math.PI) % (2 * Math.PI)) / 6,
        );
        expect(Math.abs(Math.hypot(inshore, along) / wavenumberAt(depth) - 1)).toBeLessThan(0.03);
        expect(Math.abs(along / (Math.PI / wavelength) - 1)).toBeLessThan(0.03);
      }
    },
  );

  test('grows as it keeps its flux of energy, and without `surf` dies down', async () => {
    const heightIn = async (surf) =>
      rangeOf(record(await coast(beaches.plane, { amplitude: 0.02 }, surf), [[-1 / slope, 0]])[0]);
    const k = wavenumberAt(1);
    const shoaling = 1 / Math.sqrt(Math.tanh(k) * (1 + (2 * k) / Math.sinh(2 * k)));
    expect(Math.abs((await heightIn(true)) / (0.04 * shoaling) - 1)).toBeLessThan(0.05);
    expect(await heightIn(false)).toBeLessThan(0.01);
  });

  test('breaks at about 0.78 of its depth into bores with steep fronts, and runs up the beach and back', async () => {
    const world = await coast(beaches.terrain, { amplitude: 1 });
    const [bore, beach, dune] = record(world, [
      [-2 / slope, 0],
      [0.2 / slope, 0],
      [1.3 / slope, 0],
    ]);
    expect(rangeOf(bore) / 2).toBeGreaterThan(0.7);
    expect(rangeOf(bore) / 2).toBeLessThan(1.1);
    expect(bore.filter(({ velocity }) => velocity[1] > 0).length / ticks).toBeLessThan(0.3);
    expect(bore.reduce((a, b) => (b.height > a.height ? b : a)).velocity[0]).toBeGreaterThan(0.5);
    expect([beach.some(({ wet }) => wet), beach.every(({ wet }) => wet), dune.some(({ wet }) => wet)]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('has the normal of its heights', async () => {
    const world = await coast(beaches.terrain, { amplitude: 1, steepness: 0.06, direction: [2, 1] });
    for (let x = -300.1; x < -30; x += 7) {
      const { height, normal } = sampleWater(world, [x, 1]);
      expect((sampleWater(world, [x + 1e-4, 1]).height - height) / 1e-4).toBeCloseTo(-normal[0] / normal[1], 3);
    }
  });

  test('leaves a lagoon behind a dune still', async () => {
    const heights = [0, 1].map(() => [-8, -4, -1, 4, -1, -1, 4]).flatMap((row) => [row.map(() => 4), row]);
    const world = await coast(
      { shape: { kind: 'terrain', size: [600, 300], heights: [heights[0], heights[1], heights[0]] } },
      { amplitude: 1 },
    );
    const [open, lagoon] = record(world, [
      [-130, 0],
      [150, 0],
    ]);
    expect(rangeOf(open)).toBeGreaterThan(1);
    expect([rangeOf(lagoon), lagoon[0].wet]).toEqual([0, true]);
  });
});
