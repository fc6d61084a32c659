import { expect, test } from 'vitest';
import { resolveEffectSettings } from '../../gpu/hosts/neutral/settings.ts';
import { resolveSettings } from '../../gpu/settings.ts';
import { box, centroid, glowing, placesWhere, sharedRenderer } from './pictures.ts';

const { renderer, color, depth } = await sharedRenderer();

test('`high` is the default, and brings back all that another level has set', () => {
  const defaults = resolveSettings({});
  for (const quality of ['fast', 'balanced', 'ultra'])
    expect(resolveSettings({ quality: 'high' }, resolveSettings({ quality }))).toEqual(defaults);
});

test('a setting that is given with a level, or after it, wins', () => {
  const mixed = resolveSettings({ quality: 'fast', marchSteps: 40 });
  expect(mixed).toMatchObject({ marchSteps: 40, shadowResolution: 512 });
  expect(resolveSettings({ exposure: 2 }, mixed).marchSteps).toBe(40);
  expect(resolveSettings(mixed)).toEqual(mixed);
});

test("in another renderer a level leaves the host's own work alone", () => {
  expect(resolveEffectSettings({ quality: 'fast' })).toMatchObject({ marchSteps: 16, resolutionScale: 1 });
  expect(() => resolveEffectSettings({ resolutionScale: 0.5 })).toThrow(/has no effect here/);
});

test('a picture that is drawn smaller has everything in the same place, and other outputs keep every pixel', async () => {
  const scene = [box([0, 0, -9], [30, 30, 0.1], glowing([0, 0, 0])), box([1, 0.5, 0], [1, 1, 0.1], glowing([1, 1, 1]))];
  const camera = { position: [0, 0, 5], target: [0, 0, 0], orthoHeight: 8 };
  const draw = async (resolutionScale) => {
    renderer.configure({ resolutionScale, bloom: 0, toneMap: 'none' });
    return { lit: placesWhere(await color(scene, camera), ([red]) => red > 128), depths: await depth(scene, camera) };
  };
  const [whole, half] = [await draw(1), await draw(0.5)];
  expect(half.lit.length / whole.lit.length).toBeCloseTo(1, 1);
  expect(centroid(half.lit)).toEqual(centroid(whole.lit).map((place) => expect.closeTo(place, 0)));
  expect(half.depths).toEqual(whole.depths);
});
