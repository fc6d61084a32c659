// Each system is run by three.quarks itself, and compared with the effect that its JSON is turned into.
import { createSnapshot, defineEffect, readSnapshot, sampleParticles } from 'reprise';
import seedrandom from 'seedrandom';
import * as THREE from 'three';
import * as quarks from 'three.quarks';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { convertQuarks } from '../../../tools/quarks/convert.ts';

beforeEach(() => vi.spyOn(Math, 'random').mockImplementation(seedrandom('quarks')));
afterEach(() => vi.restoreAllMocks());

const { Vector3, Vector4 } = quarks;
const fixed = (value) => new quarks.ConstantValue(value);
const between = (a, b) => new quarks.IntervalValue(a, b);
const bezier = (...points) => new quarks.PiecewiseBezier([[new quarks.Bezier(...points), 0]]);
const burstOf = (count, time = 0) => ({ time, count: fixed(count), cycle: 1, interval: 0.1, probability: 1 });
const burst = { emissionOverTime: fixed(0), emissionBursts: [burstOf(2000)], looping: false };

function system(name, settings) {
  const material = new THREE.MeshBasicMaterial({ blending: THREE.AdditiveBlending });
  const made = new quarks.ParticleSystem({
    duration: 1,
    startLife: between(1, 2),
    startSpeed: between(2, 4),
    worldSpace: true,
    material,
    ...settings,
  });
  made.emitter.name = name;
  return made;
}

const fade = () =>
  new quarks.Gradient(
    [
      [new Vector3(1, 1, 0.2), 0],
      [new Vector3(1, 0.2, 0), 0.6],
    ],
    [
      [1, 0.3],
      [0, 1],
    ],
  );

const cases = {
  'a looping cone with a force, that grows and fades': () => [
    system('a', {
      shape: new quarks.ConeEmitter({ radius: 0.5, angle: 0.6, thickness: 0.8 }),
      emissionOverTime: bezier(500, 2500, 2000, 1000),
      startSize: between(0.2, 0.6),
      startColor: new quarks.ColorRange(new Vector4(1, 0.5, 0.2, 1), new Vector4(0.4, 1, 1, 0.5)),
      behaviors: [
        new quarks.ForceOverLife(fixed(1), bezier(0, -4, -9, -9), fixed(0)),
        new quarks.SizeOverLife(bezier(0.2, 1.5, 1, 0)),
        new quarks.ColorOverLife(fade()),
      ],
    }),
  ],
  'a local sphere with a limit on its speed': () => [
    system('a', {
      ...burst,
      worldSpace: false,
      emissionBursts: [burstOf(1000), burstOf(1000, 0.5)],
      shape: new quarks.SphereEmitter({ radius: 2, thickness: 0.7 }),
      startSpeed: between(5, 15),
      behaviors: [new quarks.LimitSpeedOverLife(fixed(1), 0.2), new quarks.ApplyForce(new Vector3(0, 1, 0), fixed(3))],
    }),
  ],
  'a point whose speed dies away': () => [
    system('a', {
      ...burst,
      shape: new quarks.PointEmitter(),
      startSpeed: fixed(5),
      behaviors: [new quarks.SpeedOverLife(bezier(1, 0.3, 0.1, 0))],
    }),
  ],
  'a hemisphere, a circle and a doughnut': () => [
    system('a', { ...burst, shape: new quarks.HemisphereEmitter({ radius: 1 }) }),
    system('b', { ...burst, shape: new quarks.CircleEmitter({ radius: 3, arc: 2 }) }),
    system('c', { ...burst, shape: new quarks.DonutEmitter({ radius: 3, donutRadius: 1 }) }),
  ],
  'a sub-emitter at each death': () => {
    const sparks = system('b', {
      ...burst,
      emissionBursts: [burstOf(3)],
      onlyUsedByOther: true,
      startSize: fixed(0.1),
      shape: new quarks.SphereEmitter({ radius: 0.1 }),
    });
    const rockets = system('a', {
      ...burst,
      startLife: between(0.1, 1.8),
      shape: new quarks.ConeEmitter({ radius: 0.2, angle: 0.3 }),
    });
    rockets.addBehavior(
      new quarks.EmitSubParticleSystem(rockets, false, sparks.emitter, quarks.SubParticleEmitMode.Death),
    );
    return [rockets, sparks];
  },
};

function groupOf(systems) {
  const group = new THREE.Group().add(...systems.map(({ emitter }) => emitter));
  for (const { emitter, onlyUsedByOther } of systems)
    if (!onlyUsedByOther) emitter.rotateX(-Math.PI / 2).position.set(1, 2, -3);
  new THREE.Scene().add(group).updateMatrixWorld();
  return group;
}

/** For each of position, size, colour and opacity, its mean and its standard deviation. */
const momentsOf = (rows) =>
  rows[0].map((_, at) => {
    const mean = rows.reduce((sum, row) => sum + row[at], 0) / rows.length;
    return { mean, deviation: Math.sqrt(rows.reduce((sum, row) => sum + (row[at] - mean) ** 2, 0) / rows.length) };
  });

test.each(Object.entries(cases))('%s has the same count, spread, size and colour over time', async (_, build) => {
  const systems = build();
  const { definition, notes } = await convertQuarks(JSON.parse(JSON.stringify(groupOf(systems).toJSON())), 'a');
  expect(notes).toEqual([]);
  const src = defineEffect(definition);
  const stepRate = 400;
  for (let step = 1; step <= 1.4 * stepRate; step++) {
    for (const one of systems) one.update(1 / stepRate);
    const time = step / stepRate;
    if (![0.4, 0.8, 1.4].includes(time)) continue;
    const reader = readSnapshot(
      createSnapshot({ time, entities: [{ name: 'it', effect: { src, startTime: 0, seed: 1 } }] }),
    );
    for (const { emitter, particles, particleNum, worldSpace } of systems) {
      const theirs = particles.slice(0, particleNum).map(({ position, size, color }) => {
        const place = new THREE.Vector3().copy(position);
        return [...(worldSpace ? place : emitter.localToWorld(place)), size.x, color.x, color.y, color.z, color.w];
      });
      const ours = sampleParticles(reader, 'it', emitter.name).map(({ position, size, color, opacity }) => [
        ...position,
        size,
        ...color,
        opacity,
      ]);
      // Both are random samples. Each may be off by four standard errors of the difference, and by 3% for the steps.
      const error = 4 * Math.sqrt(2 / theirs.length);
      const place = `${emitter.name} at ${time} s`;
      expect(Math.abs(ours.length / theirs.length - 1), place).toBeLessThan(error);
      const found = momentsOf(ours);
      for (const [at, { mean, deviation }] of momentsOf(theirs).entries()) {
        expect(Math.abs(found[at].mean - mean), `mean ${at} of ${place}`).toBeLessThanOrEqual(
          (error + 0.03) * deviation + 0.01,
        );
        expect(Math.abs(found[at].deviation - deviation), `deviation ${at} of ${place}`).toBeLessThanOrEqual(
          (error / 1.4 + 0.03) * deviation + 0.01,
        );
      }
    }
  }
});

test('what cannot be carried over is named, and a setting that does nothing is dropped', async () => {
  const behaviors = [new quarks.ChangeEmitDirection(fixed(1)), new quarks.RotationOverLife(fixed(1))];
  const systems = [
    system('smoke', { shape: new quarks.GridEmitter(), prewarm: true, behaviors }),
    system('comet', { renderMode: quarks.RenderMode.Trail, rendererEmitterSettings: { startLength: fixed(30) } }),
  ];
  const group = groupOf(systems).add(new THREE.PointLight());
  const { definition, notes } = await convertQuarks(JSON.parse(JSON.stringify(group.toJSON())), 'a');
  expect(notes).toEqual([
    'PointLight: a PointLight is left out',
    'smoke: it is not prewarmed; give the effect a startTime 1 s in the past',
    'smoke: the behaviour ChangeEmitDirection is left out',
    'smoke: its shape, grid, is taken as a point',
  ]);
  expect(definition.layers[0]).not.toHaveProperty('spin');
  expect(definition.layers[1].children).toMatchObject([{ kind: 'ribbon', lifetime: 0.5 }]);
});
