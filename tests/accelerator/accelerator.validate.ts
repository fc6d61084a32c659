import { flowDiagnostics, sampleWater } from 'reprise';
import { createAccelerator } from 'reprise/gpu';
import { createHeadlessAccelerator, loadSceneFile } from 'reprise/node';
import { afterAll, expect, test, vi } from 'vitest';
import { tampered, withoutFences } from './coupled.ts';

const accelerator = await createHeadlessAccelerator();
const { adapter } = accelerator.diagnostics;
afterAll(() => accelerator.dispose());

test.each(['dam', 'town'])(`after 600 ticks, %s has the same hash on the CPU and on ${adapter}`, async (name) => {
  const [cpu, gpu] = [
    await loadSceneFile(`demos/scenes/${name}.json`),
    await loadSceneFile(`demos/scenes/${name}.json`, { accelerator }),
  ];
  const before = accelerator.diagnostics;
  cpu.step(600);
  await gpu.advance(600);
  expect(gpu.hash()).toBe(cpu.hash());
  expect(accelerator.diagnostics).toMatchObject({ ticks: before.ticks + 600, misses: before.misses });
  if (name === 'town') {
    expect(flowDiagnostics(gpu, gpu.find('flood'))).toMatchObject({ columns: 1024, rows: 1024 });
    // The flood has got well past the dam.
    expect(sampleWater(gpu, [0, -45]).wet).toBe(true);
  }
  for (const world of [cpu, gpu]) world.dispose();
});

// SwiftShader neither fuses nor reorders, so there is nothing there for the self-test to find.
const fuses = !/swiftshader/i.test(adapter);

test(`with the fences removed, the self-test ${fuses ? 'fails' : 'passes'} on ${adapter}`, async () => {
  const onWarning = vi.fn();
  const unfenced = createAccelerator(tampered(accelerator.device, withoutFences), { onWarning });
  expect(await unfenced.ready).toBe(!fuses);
  expect(onWarning.mock.calls).toEqual(fuses ? [[expect.stringMatching(/self-test: its \w+ differs/)]] : []);
  unfenced.dispose();
});
