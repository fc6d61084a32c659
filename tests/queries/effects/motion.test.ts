import { defineEffect, math } from 'reprise';
import { describe, expect, test } from 'vitest';
import {
  distance,
  effectOf,
  exactPaths,
  gravity,
  integrate,
  mean,
  pathAges,
  plane,
  sampleAt,
  withOneParticle,
} from './effects.ts';

const millimetre = 1e-3;

test.each(Object.entries(exactPaths))('%s is within 1 mm of its formula', (_, path) => {
  const src = withOneParticle(path);
  for (const age of pathAges) {
    const [{ position, velocity }] = sampleAt(src, age, { others: path.others });
    expect(distance(position, path.at(age))).toBeLessThan(millimetre);
    const slope = path.at(age + 1e-5).map((part, axis) => (part - path.at(age - 1e-5)[axis]) / 2e-5);
    expect(distance(velocity, slope)).toBeLessThan(0.001 + 0.02 * Math.hypot(...slope));
  }
});

describe('stepped motion follows a fine integration, and more closely with more steps', () => {
  const cases = {
    'a spring': [
      { position: [2, 0, 0], velocity: [0, 1, 2], attractor: { strength: 4, falloff: -1 } },
      (at) => at.map((part) => -4 * part),
    ],
    'an inverse square': [
      { position: [2, 0, 0], velocity: [0, 1, 2], attractor: { strength: 48, radius: 0.5, falloff: 2 } },
      (at) => at.map((part) => (-12 * part) / Math.hypot(...at) ** 3),
    ],
    'a limit against gravity': [
      { position: [2, 0, 0], velocity: [0, 1, 2], gravity: 1, speedLimit: { speed: 4, damping: 10 } },
      (_, v) => v.map((part, axis) => [0, -gravity, 0][axis] - 10 * part * Math.max(1 - 4 / Math.hypot(...v), 0)),
    ],
  };
  test.each(Object.entries(cases))('%s', (_, [layer, acceleration]) => {
    const exact = integrate(acceleration, layer.position, layer.velocity, 1.9).position;
    const errorWith = (steps) =>
      distance(sampleAt(effectOf({ burst: 1, lifetime: 2, steps, ...layer }), 1.9)[0].position, exact);
    expect(errorWith(12)).toBeLessThan(0.05);
    expect(errorWith(32)).toBeLessThan(0.01);
  });
});

test('eddies carry neighbours along together, and keep the volume between them', () => {
  const corners = [
    [0, 0, 0],
    [0.001, 0, 0],
    [0, 0.001, 0],
    [0, 0, 0.001],
  ];
  const volumeAfter = (force) => {
    // In such thick air, particles move with the push and have no momentum to fling them out of an eddy.
    const layers = corners.map((position, index) => ({
      name: `${index}`,
      burst: 1,
      lifetime: 1.01,
      position,
      drag: 500,
      steps: 32,
      ...force,
    }));
    const [first, ...others] = layers.map(
      ({ name }) => sampleAt(defineEffect({ layers }), 1, { layer: name })[0].position,
    );
    const [a, b, c] = others.map((corner) => math.vec3.scale(math.vec3.subtract(corner, first), 1000));
    return {
      moved: Math.hypot(...first),
      volume: math.vec3.dot(a, math.vec3.cross(b, c)),
      skew: distance(a, [1, 0, 0]),
    };
  };
  const { moved, volume, skew } = volumeAfter({ curl: { strength: 400 } });
  expect(Math.min(moved, skew)).toBeGreaterThan(0.2);
  expect(volume).toBeCloseTo(1, 1);
  expect(volumeAfter({ attractor: { strength: 400 } }).volume).toBeLessThan(0.2);
});

describe('births', () => {
  const agesOf = (layer, age, more) => sampleAt(effectOf({ lifetime: 100, ...layer }), age, more).map((one) => one.age);
  const expectAges = (found, expected) => expect(found).toEqual(expected.map((age) => expect.closeTo(age, 6)));

  test('a rate starts at once, and stops at its duration or that of the effect', () => {
    expectAges(agesOf({ rate: 4 }, 0.6), [0.6, 0.35, 0.1]);
    expectAges(agesOf({ rate: 4, start: 1, duration: 0.5 }, 3), [2, 1.75]);
    expectAges(agesOf({ rate: 4 }, 3, { duration: 0.5 }), [3, 2.75]);
  });

  test('a curve of rate is inverted exactly', () => {
    // By the time t there have been 2 t² births.
    const rate = {
      curve: [
        [0, 0],
        [1, 8],
      ],
    };
    expectAges(
      agesOf({ rate, duration: 2 }, 5),
      Array.from({ length: 8 }, (_, n) => 5 - Math.sqrt(n / 2)),
    );
  });

  test('bursts come round with each loop, and each is different', () => {
    const layer = { burst: 1, bursts: [{ time: 0.25, count: 2 }], duration: 1, loop: true, speed: 1 };
    expectAges(agesOf(layer, 1.5), [1.5, 1.25, 1.25, 0.5, 0.25, 0.25]);
    expect(new Set(sampleAt(effectOf({ ...layer, lifetime: 9 }), 1.5).map(({ seed }) => seed)).size).toBe(6);
  });

  test('after a month it is as exact as at the start', () => {
    expectAges(agesOf({ rate: 4, lifetime: 0.7 }, 2.6e6 + 0.1), [0.6, 0.35, 0.1]);
  });

  test('a layer may wait for the end, or be held until then', () => {
    expectAges(agesOf({ burst: 1, at: 'end' }, 3, { duration: 2 }), [1]);
    const held = effectOf({
      burst: 1,
      hold: 0.5,
      lifetime: 2,
      size: {
        curve: [
          [0, 0],
          [0.5, 4],
          [1, 0],
        ],
      },
    });
    const sizes = [0.5, 7, 10.75, 11.01].map((age) => sampleAt(held, age, { duration: 10 })[0]?.size);
    expect(sizes).toEqual([2, 4, 1, undefined]);
  });
});

describe('shapes fill their space evenly', () => {
  const places = (shape) => sampleAt(effectOf({ burst: 4000, shape, speed: 1 }), 0);
  test.each([
    [{ kind: 'sphere', radius: 2 }, [0.8, 0.8, 0.8]],
    [{ kind: 'sphere', radius: 3, thickness: 0 }, [3, 3, 3]],
    [{ kind: 'disc', radius: 2 }, [1, 0, 1]],
    [{ kind: 'disc', radius: 2, thickness: 0, even: true }, [2, 0, 2]],
    [{ kind: 'box', size: [6, 12, 0] }, [3, 12, 0]],
    [{ kind: 'line', length: 3 }, [0, 3, 0]],
    [{ kind: 'torus', radius: 2, tubeRadius: 1 }, [2.125, 0.25, 2.125]],
  ])('%j has the mean squares %j', (shape, squares) => {
    const found = places(shape);
    for (const [axis, square] of squares.entries())
      expect(Math.abs(mean(found.map(({ position }) => position[axis] ** 2)) - square)).toBeLessThanOrEqual(
        0.06 * square,
      );
  });

  test('directions keep within their angles', () => {
    const angles = places({ innerAngle: 20, angle: 50 }).map(
      ({ velocity }) => (Math.acos(velocity[1]) * 180) / Math.PI,
    );
    expect([Math.min(...angles), Math.max(...angles)]).toEqual([expect.closeTo(20, 0), expect.closeTo(50, 0)]);
  });
});

describe('children', () => {
  const family = (child, parent = {}) =>
    effectOf({
      burst: 1,
      lifetime: 2,
      velocity: [1, 10, 0],
      gravity: 1,
      ...parent,
      children: [{ name: 'b', lifetime: 9, ...child }],
    });
  const thrown = (t) => [t, 10 * t - (gravity * t * t) / 2, 0];
  const expectAt = (found, times, now) => {
    expect(found.map(({ age }) => age)).toEqual(times.map((time) => expect.closeTo(now - time, 4)));
    for (const [index, time] of times.entries())
      expect(distance(found[index].position, thrown(time))).toBeLessThan(millimetre);
  };

  test.each([
    [{ at: 'birth', burst: 2 }, [0, 0]],
    [{ at: 'life', rate: 2 }, [0, 0.5, 1, 1.5]],
    [{ at: 'death', burst: 1 }, [2]],
  ])('%j start where their parent then was', (child, times) => {
    expectAt(sampleAt(family(child), 3, { layer: 'b' }), times, 3);
    expectAt(
      sampleAt(family(child), 0.7, { layer: 'b' }),
      times.filter((time) => time < 0.7),
      0.7,
    );
  });

  test('each impact has its own, which leave along the normal', () => {
    const src = family(
      { at: 'impact', burst: 1, shape: { angle: 0 }, speed: 1e-6 },
      { lifetime: 9, collision: { bounces: 1, restitution: 0.5, friction: 0 } },
    );
    const found = sampleAt(src, 5, { layer: 'b', others: [plane] });
    expect(found.map(({ position }) => position[0])).toEqual([20, 30].map((way) => expect.closeTo(way / gravity, 4)));
    expect(found[0].velocity).toEqual(
      [0, expect.closeTo(1e-6, 9), 0].map((part) => (part === 0 ? expect.closeTo(0, 9) : part)),
    );
  });

  test('they inherit, follow, and have children in turn', () => {
    const grandchild = {
      name: 'c',
      at: 'death',
      burst: 3,
      inherit: { color: true, size: true },
      size: 0.5,
      lifetime: 9,
    };
    const src = family(
      { at: 'death', burst: 2, lifetime: 1, inherit: { velocity: 1, color: true }, size: 3, children: [grandchild] },
      { color: [4, 2, 1] },
    );
    const found = sampleAt(src, 4, { layer: 'c' });
    expect(found).toHaveLength(6);
    expect(found[0]).toMatchObject({ color: [4, 2, 1], size: 1.5, age: 1 });
    expect(distance(found[0].position, [3, thrown(2)[1] + 10 - 2 * gravity, 0])).toBeLessThan(millimetre);
    const follower = family({ burst: 1, follow: true });
    expect(distance(sampleAt(follower, 1.3, { layer: 'b' })[0].position, thrown(1.3))).toBeLessThan(millimetre);
    expect(sampleAt(follower, 2.1, { layer: 'b' })).toEqual([]);
  });
});

test('values take ranges, curves, envelopes and expressions', () => {
  const size = {
    min: 1,
    max: 3,
    by: 'order',
    curve: [
      [0, 'power'],
      [1, 0],
    ],
    envelope: [
      [0, 1],
      [1, 2],
    ],
  };
  const color = {
    curve: [
      [0, '#ff0000'],
      [1, 'tint * 2'],
    ],
  };
  const src = effectOf({ burst: 3, size, color }, { parameters: { power: 1, tint: [0, 0, 1] } });
  const found = sampleAt(src, 0.5, { parameters: { power: 4 } });
  expect(found.map((one) => one.size)).toEqual([2, 6, 12]);
  expect(found[0].color).toEqual([0.5, 0, 1]);
  const smooth = effectOf({
    burst: 1,
    size: {
      curve: [
        [0, 0],
        [0.5, 1],
        [1, 0],
      ],
      smooth: true,
    },
  });
  const sizes = [0.25, 0.45, 0.5].map((age) => sampleAt(smooth, age)[0].size);
  expect(sizes[0]).toBeGreaterThan(0.55);
  expect(Math.max(...sizes)).toBe(1);
});

test('scale and timeScale give the same shape, larger and slower', () => {
  const layer = { burst: 5, speed: 3, drag: 1, acceleration: [1, 0, 0], noise: { amount: 0.3 }, orbit: { speed: 50 } };
  const [plain, scaled] = [sampleAt(effectOf(layer), 0.6), sampleAt(effectOf(layer, { scale: 3, timeScale: 2 }), 1.2)];
  const onEntity = sampleAt(effectOf(layer), 0.6, { entity: { transform: { scale: [3, 3, 3] } } });
  for (const other of [scaled, onEntity])
    for (const [index, { position, size }] of other.entries()) {
      expect(
        distance(
          position,
          plain[index].position.map((part) => 3 * part),
        ),
      ).toBeLessThan(1e-9);
      expect(size).toBe(3);
    }
});
