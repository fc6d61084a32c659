import { createSnapshot } from 'reprise';
import { createHeadlessRenderer } from 'reprise/node';
import { beforeEach } from 'vitest';

let shared;

/** An optional setting has no default to go back to, and is cleared by `null`. */
const unset = (settings) =>
  Object.fromEntries(
    Object.keys(settings).flatMap((name) => (shared.defaults[name] === undefined ? [[name, null]] : [])),
  );

/** The worker's one renderer, which is given this size and these settings before each of a file's tests. */
export async function sharedRenderer({ width = 96, height = 64, ...settings } = {}) {
  shared ??= await createHeadlessRenderer().then((made) => ({ renderer: made, defaults: made.settings }));
  const { renderer, defaults } = shared;
  const reset = () => {
    renderer.resize(width, height);
    renderer.configure({
      ...defaults,
      ...unset(renderer.settings),
      shadowResolution: 256,
      shadowDistance: 60,
      waterSkyCaptureResolution: 32,
      ...settings,
    });
  };
  reset();
  beforeEach(reset);
  const output = (name) => (subject, camera, sees) =>
    renderer.capture(Array.isArray(subject) ? still(subject) : (subject.snapshot?.() ?? subject), camera, {
      output: name,
      sees,
    });
  // Each takes a list of entities, a world or a snapshot.
  return {
    renderer,
    color: output('color'),
    hdr: output('hdr'),
    depth: output('depth'),
    ids: output('id'),
    normals: output('normal'),
  };
}

export const still = (entities, time = 0) => createSnapshot({ time, entities });
export const at = (position, entity) => ({ ...entity, transform: { ...entity.transform, position } });
export const uniformSky = (color) => ({ sky: { kind: 'uniform', color } });
export const blackSky = uniformSky([0, 0, 0]);
export const whiteSky = uniformSky([1, 1, 1]);
export const matt = (color) => ({ color, specular: 0, roughness: 1 });
export const glowing = (emissive) => ({ ...matt([0, 0, 0]), emissive });
export const floor = (material, y = 0) => at([0, y, 0], { shape: { kind: 'plane' }, material });
export const box = (position, halfExtents, material, more) =>
  at(position, { shape: { kind: 'box', halfExtents, ...more }, material });

/** Red, green and blue; or the one value of a depth or id picture. */
export function pixel({ width, height, data }, x = width >> 1, y = height >> 1) {
  const channels = data.length / (width * height);
  const start = (Math.floor(y) * width + Math.floor(x)) * channels;
  return channels === 1 ? data[start] : [...data.subarray(start, start + 3)];
}

export function places({ width, height }) {
  return Array.from({ length: width * height }, (_, index) => [index % width, Math.floor(index / width)]);
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;

export function meanColor(picture, where = places(picture)) {
  return [0, 1, 2].map((channel) => mean(where.map((place) => pixel(picture, ...place)[channel])));
}

/** The mean absolute difference of all values. */
export function difference(first, second) {
  return (
    first.data.reduce((total, value, index) => total + Math.abs(value - second.data[index]), 0) / first.data.length
  );
}

export function placesWhere(picture, test) {
  return places(picture).filter((place) => test(pixel(picture, ...place), place));
}

export function changedPlaces(first, second, threshold = 0.02) {
  return placesWhere(first, (color, place) =>
    color.some((value, channel) => Math.abs(value - pixel(second, ...place)[channel]) > threshold),
  );
}

export const centroid = (where) => [0, 1].map((axis) => mean(where.map((place) => place[axis] + 0.5)));

/** The largest relative error among the channels. */
export const errorOf = (found, expected) =>
  Math.max(...found.map((value, channel) => Math.abs(value / expected[channel] - 1)));
