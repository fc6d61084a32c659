import { RepriseError } from 'reprise';
import { createRenderer } from 'reprise/gpu';
import { afterAll, expect, test, vi } from 'vitest';
import { textureCanvas } from '../canvas.ts';
import { at, box, changedPlaces, floor, sharedRenderer, still } from '../pictures.ts';

const { renderer: full, color } = await sharedRenderer({ width: 48, height: 32 });
const { device } = full;
const camera = { position: [0, 3, 12], target: [0, 1, 0] };
const dry = [{ sun: {} }, floor({ surface: 'concrete' }), box([2, 1, 0], [1, 1, 1])];

const builds = ['Compute', 'Render'].map((kind) =>
  vi.spyOn(Object.getPrototypeOf(device), `create${kind}PipelineAsync`),
);
const modules = vi.spyOn(Object.getPrototypeOf(device), 'createShaderModule');
const { canvas, shown, format } = textureCanvas(48, 32);
const gpu = { getPreferredCanvasFormat: () => 'bgra8unorm' };
const renderer = await createRenderer({ device, canvas, gpu, prepare: [still(dry)], ...full.settings });
afterAll(() => {
  renderer.dispose();
  vi.restoreAllMocks();
});

test('a renderer that is told what it will draw builds a part of the pipelines, and draws the same', async () => {
  const { pipelines } = renderer.diagnostics;
  expect(pipelines).toBeLessThan(0.5 * full.diagnostics.pipelines);
  expect(modules.mock.calls.map(([{ label }]) => label).filter((label) => /water|smoke|rasterize/.test(label))).toEqual(
    [],
  );
  renderer.render(still(dry), camera);
  await renderer.finish();
  expect(format()).toBe('bgra8unorm');
  expect(changedPlaces(await shown(), await color(dry, camera), 1)).toEqual([]);
  expect(renderer.diagnostics.pipelines).toBe(pipelines);
});

test('a frame with something else in it leaves the last one showing, until it can be drawn whole', async () => {
  const burning = [...dry, at([-1, 0, 4], { fire: { startTime: -2 } })];
  const before = await color(dry, camera);
  renderer.render(still(dry), camera);
  await renderer.finish();
  renderer.render(still(burning), camera);
  expect(changedPlaces(await shown(), before, 1)).toEqual([]);
  await renderer.finish();
  expect(changedPlaces(await shown(), await color(burning, camera), 1)).toEqual([]);
  expect(changedPlaces(await shown(), before, 8).length).toBeGreaterThan(20);
});

test('a feature is prepared by its name, and a capture waits for any that it needs', async () => {
  await expect(renderer.prepare('glas')).rejects.toThrow(/glass/);
  await expect(createRenderer({ device, prepare: 'water' })).rejects.toThrow(RepriseError);
  await renderer.prepare('glass');
  const { pipelines } = renderer.diagnostics;
  const glazed = [...dry, box([0, 2, 5], [1, 1, 0.1], { color: [0, 0, 1], opacity: 0.5 })];
  await renderer.capture(still(glazed), camera);
  expect(renderer.diagnostics.pipelines).toBe(pipelines);
  const wet = [...glazed, at([0, 0.5, 0], { water: { preset: 'ocean' } })];
  expect(changedPlaces(await renderer.capture(still(wet), camera), await color(wet, camera), 1)).toEqual([]);
});

test('no pipeline is given an override that its entry point does not use', async () => {
  await renderer.prepare();
  const codeOf = new Map(modules.mock.results.map(({ value }, index) => [value, modules.mock.calls[index][0].code]));
  /** Every word in a function, and in all the functions that it names. */
  function wordsFrom(code, entryPoint) {
    const words = new Set([entryPoint]);
    const functions = code.replaceAll(/\boverride [^;]*;/g, '').split(/\bfn /);
    const bodies = new Map(functions.map((text) => [text.match(/^\w+/)?.[0], text]));
    for (const word of words) for (const other of bodies.get(word)?.match(/\w+/g) ?? []) words.add(other);
    return words;
  }
  const stages = builds.flatMap(({ mock }) =>
    mock.calls.flatMap(([{ compute, vertex, fragment }]) => [compute, vertex, fragment].filter(Boolean)),
  );
  const given = stages.flatMap(({ module, entryPoint, constants }) =>
    Object.keys(constants).map((name) => ({ name, entryPoint, code: codeOf.get(module) })),
  );
  expect(wordsFrom('fn main() { a(); } override c: bool; fn a() { b; }', 'main')).toEqual(new Set(['main', 'a', 'b']));
  expect(given.length).toBeGreaterThan(5);
  expect(given.filter(({ name, entryPoint, code }) => !wordsFrom(code, entryPoint).has(name))).toEqual([]);
});
