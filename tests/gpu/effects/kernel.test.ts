// The particles that the GPU works out, read back before they are laid on the screen.
import { createSnapshot, defineEffect, loadScene, readSnapshot, sampleParticles } from 'reprise';
import { afterAll, expect, test } from 'vitest';
import { defineFeature, step } from '../../../gpu/core/graph/feature.ts';
import { FrameGraph } from '../../../gpu/core/graph/graph.ts';
import { everythingShown } from '../../../gpu/core/graph/input.ts';
import { makeView } from '../../../gpu/core/view.ts';
import { listEffects } from '../../../gpu/emitters/passes.ts';
import { evaluated, evaluateParticles } from '../../../gpu/particles/passes.ts';
import { Particle } from '../../../gpu/particles/records.ts';
import { resolveSettings } from '../../../gpu/settings.ts';
import { distance, exactPaths, pathAges, plane, withOneParticle } from '../../queries/effects/effects.ts';
import { sharedRenderer } from '../pictures.ts';

const { device } = (await sharedRenderer()).renderer;
const feature = defineFeature({ name: 'test', load: async () => ({ listEffects, evaluateParticles }) });
const graph = new FrameGraph(
  { kind: 'stage', device },
  [step(feature, 'listEffects'), step(feature, 'evaluateParticles')],
  [],
);
await graph.load(graph.features);
afterAll(() => graph.resources.dispose());

const settings = resolveSettings({ smokeShadows: false });

/** The live particles, from a camera that is at `eye` and sees everything. */
async function particlesOnGpu(snapshot, eye = [0, 0, 0]) {
  const view = { ...makeView({ position: eye }, 8, 8), frustum: [] };
  const input = { snapshot, reader: readSnapshot(snapshot), view, shown: everythingShown, settings: () => settings };
  const readable = graph.run(input, {
    after(frame) {
      const size = frame.counts.particles * Particle.size;
      const buffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
      const { particles } = frame.get(evaluated);
      frame.copy({ reads: [particles] }, (encoder) =>
        encoder.copyBufferToBuffer(particles.memory.buffer, 0, buffer, 0, size),
      );
      return buffer;
    },
  });
  await readable.mapAsync(GPUMapMode.READ);
  const bytes = readable.getMappedRange();
  const all = Array.from({ length: bytes.byteLength / Particle.size }, (_, slot) =>
    Object.fromEntries(
      Particle.members.map(({ name, offset, scalar, capacity }) => {
        const parts = [
          ...new (scalar === 'f32' ? Float32Array : Uint32Array)(bytes, slot * Particle.size + offset, capacity),
        ];
        return [
          name,
          name === 'position' ? parts.map((part, axis) => part + eye[axis]) : capacity > 1 ? parts : parts[0],
        ];
      }),
    ),
  );
  readable.destroy();
  return all.filter(({ lifetime }) => lifetime > 0);
}

test.each(Object.entries(exactPaths))('%s is within 1 mm of its formula', async (_, path) => {
  for (const age of pathAges) {
    const entities = [{ effect: { src: withOneParticle(path), startTime: 0, seed: 7 } }, ...(path.others ?? [])];
    const [{ position }] = await particlesOnGpu(createSnapshot({ time: age, entities }));
    expect(distance(position, path.at(age)), `at ${age} s`).toBeLessThan(1e-3);
  }
});

function expectAgreement(found, source) {
  const { src } = source.view('it', 'effect');
  const expected = layerNames(src.definition).flatMap((name) => sampleParticles(source, 'it', name));
  const bySeed = new Map(found.map((particle) => [particle.seed, particle]));
  expect(expected.length).toBeGreaterThan(100);
  expect([...bySeed.keys()].sort()).toEqual(expected.map(({ seed }) => seed).sort());
  for (const { seed, position, size, color, opacity } of expected) {
    const own = bySeed.get(seed);
    expect(distance(own.position, position)).toBeLessThan(1e-3);
    expect(distance([own.size, own.opacity, ...own.color], [size, opacity, ...color])).toBeLessThan(1e-3);
  }
}

const layerNames = ({ layers, children = layers ?? [] }) =>
  children.flatMap((layer) => [layer.name, ...layerNames(layer)]);
const range = (min, max, more) => ({ min, max, ...more });

const everything = defineEffect({
  parameters: { rate: 30 },
  layers: [
    {
      name: 'thrown',
      rate: 'rate',
      rateByDistance: 2,
      jitter: 0.5,
      lifetime: range(1, 2),
      shape: { kind: 'cone', radius: 0.4 },
      speed: range(2, 5, { power: 2 }),
      inherit: { velocity: 0.5 },
      gravity: 1,
      drag: 0.4,
      collision: { bounces: 2 },
      size: range(0.1, 0.2, {
        curve: [
          [0, 1],
          [1, 0],
        ],
      }),
      color: range([1, 0, 0], [0, 2, 1]),
      children: [
        { name: 'splash', at: 'impact', burst: 2, speed: 1, inherit: { color: true } },
        { name: 'wake', rate: 5, lifetime: 0.5, drag: 2, noise: { amount: 0.2 } },
      ],
    },
    {
      name: 'swirled',
      burst: 40,
      lifetime: 3,
      shape: { kind: 'torus', radius: 1, tubeRadius: 0.2 },
      curl: { strength: 1, size: 3 },
      speedLimit: { speed: 1 },
      drag: 1,
    },
  ],
});

test.each([0, 1e6])('the GPU agrees with sampleParticles %d m from the origin, as everything changes', async (far) => {
  const heights = [
    [0, 1],
    [2, 0],
  ];
  const world = await loadScene(
    {
      entities: [
        { name: 'air', air: { wind: [1, 0, 0] } },
        { transform: { position: [far, -1, 0] }, shape: { kind: 'terrain', size: [40, 40], heights } },
        { transform: { position: [0, -3, 0] }, ...plane },
        { name: 'it', transform: { position: [far, 1, 0] }, effect: { src: everything } },
      ],
    },
    { physics: false },
  );
  for (let tick = 1; tick <= 130; tick++) {
    world.set('it', { transform: { position: [far + 2 * Math.sin(tick / 30), 1, tick / 60] } });
    if (tick === 50) world.set('it', { effect: { parameters: { rate: 47 } } });
    if (tick === 70) world.set('air', { air: { wind: [-2, 0, 1] } });
    world.step();
  }
  const snapshot = world.snapshot(0.37);
  expectAgreement(await particlesOnGpu(snapshot, [far, 2, 5]), readSnapshot(snapshot));
});
