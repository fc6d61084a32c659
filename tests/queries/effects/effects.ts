import { createSnapshot, createWorld, defineEffect, readSnapshot, sampleParticles } from 'reprise';

export const gravity = 9.81;
export const plane = { shape: { kind: 'plane' } };

/** An effect whose first layer is named `a`. */
export const effectOf = (layer, more = {}) => defineEffect({ layers: [{ name: 'a', ...layer }], ...more });

/** The particles of a layer at an age, from a snapshot that also holds `others`. */
export function sampleAt(src, age, { layer = 'a', others = [], entity = {}, ...effect } = {}) {
  const entities = [{ name: 'it', ...entity, effect: { src, startTime: 0, seed: 7, ...effect } }, ...others];
  return sampleParticles(readSnapshot(createSnapshot({ time: age, entities })), 'it', layer);
}

/** A world with the effect on an entity named `it`. */
export async function worldWith(src, { entity = {}, others = [], ...effect } = {}) {
  const world = await createWorld({ physics: false });
  for (const other of others) world.spawn(other);
  world.spawn({ name: 'it', transform: {}, ...entity, effect: { src, ...effect } });
  return world;
}

export const distance = (a, b) => Math.hypot(...a.map((part, axis) => part - b[axis]));
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Fourth-order Runge–Kutta in fine steps, for paths that have no formula. */
export function integrate(acceleration, position, velocity, seconds, steps = 4000) {
  const slope = (state, time) => [...state.slice(3), ...acceleration(state.slice(0, 3), state.slice(3), time)];
  const ahead = (state, by, factor) => state.map((part, index) => part + by[index] * factor);
  let state = [...position, ...velocity];
  for (let step = 0, h = seconds / steps; step < steps; step++) {
    const a = slope(state, step * h);
    const b = slope(ahead(state, a, h / 2), (step + 0.5) * h);
    const c = slope(ahead(state, b, h / 2), (step + 0.5) * h);
    const d = slope(ahead(state, c, h), (step + 1) * h);
    state = state.map((part, index) => part + (h / 6) * (a[index] + 2 * b[index] + 2 * c[index] + d[index]));
  }
  return { position: state.slice(0, 3), velocity: state.slice(3) };
}

/** Motions whose exact paths are known. Both the CPU and the GPU are held to them. */
export const exactPaths = {
  'a throw': {
    layer: { velocity: [3, 14, -2], gravity: 1 },
    at: (t) => [3 * t, 14 * t - (gravity * t * t) / 2, -2 * t],
  },
  ...Object.fromEntries(
    [1e-4, 0.7, 30].map((k) => [
      `a throw with a drag of ${k} in the wind`,
      {
        layer: { velocity: [3, 14, -2], gravity: 1, drag: k },
        others: [{ air: { wind: [5, 0, 1] } }],
        at: (t) =>
          [3, 14, -2].map((start, axis) => {
            const terminal = [5, -gravity / k, 1][axis];
            return terminal * t - ((start - terminal) * Math.expm1(-k * t)) / k;
          }),
      },
    ]),
  ),
  'a force that rises and then holds': {
    layer: {
      acceleration: {
        curve: [
          [0, [0, 0, 0]],
          [0.25, [6, 0, 0]],
        ],
      },
    },
    at: (t) => [t < 1 ? t ** 3 : 1 + 3 * (t - 1) + 3 * (t - 1) ** 2, 0, 0],
  },
  'a speed that follows a curve': {
    layer: {
      shape: { angle: 0 },
      speed: {
        curve: [
          [0, 8],
          [1, 0],
        ],
      },
    },
    at: (t) => [0, 8 * t - t * t, 0],
  },
  'a spiral that quickens': {
    layer: {
      position: [2, 0, 0],
      velocity: [0.5, 1, 0],
      orbit: {
        speed: {
          curve: [
            [0, 0],
            [1, 720],
          ],
        },
      },
    },
    at: (t) => [(2 + t / 2) * Math.cos((Math.PI * t * t) / 2), t, -(2 + t / 2) * Math.sin((Math.PI * t * t) / 2)],
  },
  'a speed above its limit': {
    layer: { velocity: [10, 0, 0], speedLimit: { speed: 2, damping: 3 } },
    at: (t) => [2 * t + (8 * (1 - Math.exp(-3 * t))) / 3, 0, 0],
  },
  'three bounces on a plane': {
    layer: {
      position: [0, 2, 0],
      velocity: [4, 0, 0],
      gravity: 1,
      collision: { bounces: 3, restitution: 0.6, friction: 0.25 },
    },
    others: [plane],
    at(t) {
      const fall = Math.sqrt(4 / gravity);
      if (t < fall) return [4 * t, 2 - (gravity * t * t) / 2, 0];
      let [x, left] = [4 * fall, t - fall];
      for (let bounce = 1; bounce <= 3; bounce++) {
        const [up, along] = [gravity * fall * 0.6 ** bounce, 4 * 0.75 ** bounce];
        if (left < (2 * up) / gravity) return [x + along * left, up * left - (gravity * left * left) / 2, 0];
        [x, left] = [x + (along * 2 * up) / gravity, left - (2 * up) / gravity];
      }
      return [x, 0, 0];
    },
  },
  'a bounce off a slope of terrain': {
    // It falls 1 m onto a slope of 45° that drops towards +X, and leaves it level.
    layer: { position: [0, 1, 0], gravity: 1, collision: { bounces: 1, restitution: 1, friction: 0 } },
    others: [
      {
        shape: {
          kind: 'terrain',
          size: [40, 40],
          heights: [
            [20, -20],
            [20, -20],
          ],
        },
      },
    ],
    at(t) {
      const [fall, speed] = [Math.sqrt(2 / gravity), Math.sqrt(2 * gravity)];
      const after = Math.min(t - fall, (2 * speed) / gravity);
      return t < fall ? [0, 1 - (gravity * t * t) / 2, 0] : [speed * after, (-gravity * after * after) / 2, 0];
    },
  },
};

export const pathAges = [0.01, 0.4, 0.9, 1.7, 2.3, 3.9];
export const withOneParticle = ({ layer }) => effectOf({ burst: 1, lifetime: 4, ...layer });
