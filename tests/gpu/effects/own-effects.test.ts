// Effects through time, their own WGSL, and what the built-in ones have gained from being effects.
import {
  createSnapshot,
  defineEffect,
  effectPresets,
  loadReplay,
  loadScene,
  sampleParticles,
  saveReplay,
} from 'reprise';
import { expect, test } from 'vitest';
import {
  at,
  blackSky,
  changedPlaces,
  floor,
  matt,
  meanColor,
  pixel,
  placesWhere,
  sharedRenderer,
  uniformSky,
  whiteSky,
} from '../pictures.ts';

const { renderer, hdr } = await sharedRenderer();
const side = { position: [0, 0, 40], target: [0, 0, 0], orthoHeight: 8 };
const stage = [uniformSky([0.2, 0.2, 0.2]), { sun: {} }, floor(matt([0.3, 0.3, 0.3])), { air: { wind: [1, 0, 0] } }];

test.each(Object.keys(effectPresets))(
  '%s has the same bytes when played, rewound and loaded cold, with no new pipeline',
  async (preset) => {
    renderer.resize(48, 32);
    const { pipelines } = renderer.diagnostics;
    const parameters = ['rain', 'snow'].includes(preset) ? { radius: 1.5, height: 2 } : {};
    const camera = {
      position: [0, 2, preset === 'bulletMark' ? 0.1 : 6],
      target: [0, preset === 'fireworks' ? 4 : 0, 0],
    };
    const world = await loadScene(
      { entities: [...stage, { name: 'it', transform: {}, effect: { preset, parameters } }] },
      { physics: false },
    );
    const move = (ticks) => {
      for (const last = world.tick + ticks; world.tick < last; world.step())
        if (world.find('it')) world.set('it', { transform: { position: [world.tick / 500, 0, 0] } });
    };
    move(preset === 'fireworks' ? 62 : 15);
    const [played, checkpoint] = [await hdr(world, camera), world.checkpoint()];
    const cold = await loadReplay(saveReplay(world));
    cold.seek(world.tick);
    move(25);
    const later = await hdr(world, camera);
    world.restore(checkpoint);
    expect((await hdr(world, camera)).data).toEqual(played.data);
    expect(changedPlaces(played, preset === 'tracer' ? await hdr(stage, camera) : later, 1e-4).length).toBeGreaterThan(
      0,
    );
    expect((await hdr(cold, camera)).data).toEqual(played.data);
    expect(renderer.diagnostics.pipelines).toBe(pipelines);
  },
);

const disc = { name: 'disc', burst: 1, look: 'solid', size: 2 };

test('adding a layer changes no pixel of another', async () => {
  const puffs = {
    name: 'puffs',
    burst: 9,
    speed: 2,
    position: [-3, 0, 0],
    blend: 'lit',
    look: 'puff',
    rotation: { min: 0, max: 360 },
  };
  const left = async (...layers) => {
    const picture = await hdr(
      [whiteSky, { effect: { src: defineEffect({ layers }), seed: 5, startTime: -0.5 } }],
      side,
    );
    return placesWhere(picture, (_, [x]) => x < 48).map((place) => pixel(picture, ...place));
  };
  expect(await left({ ...disc, position: [3, 0, 0] }, puffs)).toEqual(await left(puffs));
  expect(await left({ ...puffs, name: 'others' })).not.toEqual(await left(puffs));
});

const withWgsl = (wgsl, more) => ({
  effect: { src: defineEffect({ layers: [{ ...disc, wgsl, ...more }] }), startTime: -0.5 },
});
const mover = `
  const size = 4.0;
  struct Step { size: f32 }
  fn particle(given: Particle) -> Particle {
    var own = given;
    own.position.x += Step(size).size * given.age * given.inputs.x;
    return own;
  }`;

test("a layer's WGSL moves and shades it, and after `prepare` no frame builds a pipeline", async () => {
  const shader = `const size = 0.5;\nfn shade(pixel: Pixel) -> vec4f { return vec4f(pixel.uv, size * pixel.life, 1.0); }`;
  const entities = [withWgsl(mover, { inputs: [2], reach: 9 }), withWgsl(shader)];
  await renderer.prepare(...entities.map((entity) => createSnapshot({ time: 0, entities: [entity] })));
  const { pipelines } = renderer.diagnostics;
  const picture = await hdr([blackSky, ...entities], side);
  expect(renderer.diagnostics.pipelines).toBe(pipelines);
  expect(pixel(picture, 48 + 4 * 8, 32)).toEqual([1, 1, 1]);
  expect(pixel(picture, 41, 38)).toEqual([1.5 / 16, 14.5 / 16, 0.25]);
}, 240_000);

test('WGSL that does not compile is reported once with its layer and its line, and spoils nothing else', async () => {
  const entities = [blackSky, withWgsl('/* One\n two */\nfn particle(given: Particle) -> Particle { return taken; }')];
  await expect(hdr(entities, side)).rejects.toThrow(/layer "disc" does not compile: line 3: .*taken/);
  expect(pixel(await hdr(entities, side))).toEqual([1, 1, 1]);
}, 240_000);

test("a replay's WGSL is not run unless the host asks", async () => {
  const world = await loadScene({ entities: [blackSky] }, { physics: false });
  world.spawn(withWgsl(mover, { inputs: [2], reach: 9 }));
  world.step();
  const replay = await loadReplay(saveReplay(world));
  replay.seek(1);
  expect(pixel(await hdr(replay, side))).toEqual([1, 1, 1]);
  renderer.configure({ replayShaders: true });
  expect((await hdr(replay, side)).data).toEqual((await hdr(world, side)).data);
  expect(pixel(await hdr(replay, side))).toEqual([0, 0, 0]);
}, 240_000);

test('shrinking a fire leaves the smoke that has risen as it is', async () => {
  const world = await loadScene(
    { entities: [whiteSky, { name: 'it', fire: { size: 1.5, startTime: -9 } }] },
    { physics: false },
  );
  renderer.configure({ flashLight: false });
  const high = { ...side, position: [0, 12, 40], target: [0, 12, 0] };
  world.step();
  const start = world.checkpoint();
  world.step(6);
  const unchanged = await hdr(world, high);
  world.restore(start);
  world.set('it', { fire: { size: 0.2 } });
  world.step(6);
  expect(placesWhere(unchanged, ([red]) => red < 0.5).length).toBeGreaterThan(300);
  expect((await hdr(world, high)).data).toEqual(unchanged.data);
  world.step(60);
  expect(sampleParticles(world, 'it', 'flames').map(({ size }) => size)).toEqual([expect.closeTo(2 * 0.2)]);
});

const builtIn = {
  explosion: { startTime: -0.1, burst: 'air' },
  fire: { startTime: -3 },
  launch: { startTime: -0.02, energy: 4e6 },
  hit: { startTime: -0.02, energy: 4e6 },
};

test.each(Object.entries(builtIn))(
  '%s takes a hue, and can be drawn as another effect, which outlasts it',
  async (name, fields) => {
    const [red, , blue] = meanColor(await hdr([blackSky, { [name]: { ...fields, flameColor: [0.05, 0.3, 1] } }], side));
    expect(blue).toBeGreaterThan(2 * red);
    const effect = defineEffect({ layers: [{ ...disc, lifetime: 90, color: [0, 1, 0] }] });
    const world = await loadScene({ entities: [blackSky] }, { physics: false, tickRate: 10 });
    world.spawn({ [name]: { ...fields, effect } });
    world.step(800);
    expect(pixel(await hdr(world, side))).toEqual([0, 1, 0]);
    world.step(110);
    expect(world.query(name)).toEqual([]);
  },
);

test('a shell passes its replacement on to its explosion', async () => {
  const effect = defineEffect({ layers: [{ ...disc, color: [0, 1, 0], softness: 0 }] });
  const world = await loadScene(
    { entities: [blackSky, { shape: { kind: 'plane', visible: false } }] },
    { physics: false },
  );
  world.spawn(
    at([0, 2, 0], { projectile: { velocity: [0, -30, 0], mass: 1e-3, tracer: false, explosion: { effect } } }),
  );
  world.step(30);
  expect(pixel(await hdr(world, side))).toEqual([0, 1, 0]);
});

test("settings give a colour and a lifetime to each explosion's smoke that has none of its own", async () => {
  const cloud = (more) => [whiteSky, at([0, -3, 0], { explosion: { burst: 'air', seed: 1, startTime: -3, ...more } })];
  const [red, brief, blue] = [{ smokeColor: [0.8, 0, 0] }, { smokeLifetime: 4 }, { smokeColor: [0, 0, 0.8] }];
  const expected = [await hdr(cloud({ ...red, ...brief }), side), await hdr(cloud({ ...blue, ...brief }), side)];
  expect(changedPlaces(expected[0], await hdr(cloud(red), side)).length).toBeGreaterThan(100);
  renderer.configure({ ...red, ...brief });
  expect([(await hdr(cloud({}), side)).data, (await hdr(cloud(blue), side)).data]).toEqual(
    expected.map(({ data }) => data),
  );
});

test('the style `sphere` is one round ball', async () => {
  const picture = await hdr([whiteSky, { explosion: { style: 'sphere', burst: 'air', startTime: -0.449 } }], {
    ...side,
    orthoHeight: 4,
  });
  expect(renderer.diagnostics.counts.stylized).toBe(1);
  expect(placesWhere(picture, ([, , blue]) => blue !== 1).length / 256 / (Math.PI * 1.45 ** 2)).toBeCloseTo(1, 1);
});
