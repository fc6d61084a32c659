import { defineEffect, math } from 'reprise';
import { beforeEach, describe, expect, test } from 'vitest';
import { at, difference, errorOf, pixel } from '../pictures.ts';
import { device } from './device.ts';
import { black, blast, draw, effects, fromAbove, leftHanded, lenses, plain, pond, resetSettings } from './guest.ts';
import { ground, lookAt, project, quad, wall } from './host.ts';

const { vec3 } = math;
beforeEach(resetSettings);

describe("the host's glass", () => {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
  const veilOf = (size) => device.createTexture({ size, format: 'rgba32uint', usage });
  const [fine, coarse] = [veilOf([512, 128]), veilOf([128, 64])];
  const green = [0.1, 0.9, 0.2];
  const level = { ...plain, viewMatrix: lookAt([0, 2, 13], [0, 2, 0]) };
  const unlit = { flashLight: false, smokeShadows: false, shadows: false, scorchMarks: false };

  /** Half-opaque glass gives the mean of two pictures: with it opaque, and without it. Returns the error's share of a control's. */
  async function errorOfGlass(host, pane, entities) {
    effects.configure(unlit);
    const [opaque, without] = [await draw(host, [pane], entities), await draw(host, [], entities)];
    const expected = { ...opaque, data: opaque.data.map((value, at) => (value + without.data[at]) / 2) };
    const unveiled = { ...opaque, data: without.data.map((value, at) => (value + (green[at % 4] ?? 1)) / 2) };
    const glass = await draw({ veil: fine, ...host, glass: [pane] }, [], entities);
    return difference(glass, expected) / difference(unveiled, expected);
  }

  const smoke = [blast([0, 0, 0], 2, { chargeMass: 3 })];
  const flames = [at([0, 0, 4], { fire: { startTime: -2, size: 2, seed: 1 } })];
  const swarm = { burst: 5000, lifetime: 9, shape: { kind: 'sphere', radius: 4 }, size: 0.8, color: [0.1, 0.03, 0.1] };
  const specks = defineEffect({ layers: [{ name: 'swarm', ...swarm }] });
  test.each([
    ['behind smoke', level, -8, smoke, 0.05],
    ['in the midst of smoke', level, 1, smoke, 0.2],
    ['behind a fire', level, -2, flames, 0.05],
    ['behind a stylised explosion', level, -4, [blast([0, 2, 0], 0.15, { style: 'stylized' })], 0.05],
    ['behind very many small glows', level, -6, [at([0, 2, 0], { effect: { src: specks, startTime: -1 } })], 0.05],
    ['with a coarse veil', { ...level, veil: coarse }, -8, smoke, 0.3],
    ['with reversed depth', { ...level, ...lenses['reversed depth'] }, -2, flames, 0.05],
    ['left-handed and upside down', { ...level, ...leftHanded, yDirection: 'down' }, -2, flames, 0.05],
    ['in an orthographic view', { ...level, ...lenses['orthographic and reversed'] }, -2, flames, 0.05],
  ])('is veiled as an opaque wall would be: %s', async (_, host, z, entities, limit) => {
    const pane = quad([0, 0, z], [90, 0, 0], [0, 90, 0], green);
    expect(await errorOfGlass(host, pane, entities)).toBeLessThan(limit);
  });

  test('is not veiled by smoke behind it, nor by that of the frame before', async () => {
    effects.configure({ ...unlit, sparks: false });
    const glassAt = async (z, entities) =>
      pixel(await draw({ ...level, veil: fine, glass: [wall(z, green)] }, [], entities));
    const over = async (entities) => vec3.lerp(pixel(await draw(level, [], entities)), green, 0.5);
    expect(errorOf(await glassAt(10, smoke), await over(smoke))).toBeLessThan(0.003);
    expect(errorOf(await glassAt(-8, []), await over([]))).toBeLessThan(0.003);
  });

  test("shows under water by Beer's law, and the water's depth waits for it", async () => {
    const absorption = [0.5, 0.2, 0.05];
    const host = { ...fromAbove, light: {}, veil: fine, writeDepth: true, glass: [ground(green, -1.5)] };
    const picture = await draw(host, [ground(black, -4)], [pond({ absorption })]);
    const expected = green.map((part, at) => 0.5 * part * (1 - (0.333 / 2.333) ** 2) * Math.exp(-1.5 * absorption[at]));
    expect(errorOf(pixel(picture), expected)).toBeLessThan(0.01);
    const storedAt = (y) => project(host, [0, y, 0])[2];
    expect(pixel(await picture.depths())).toBeCloseTo(storedAt(-4), 5);
    effects.finishDepth();
    expect(pixel(await picture.depths())).toBeCloseTo(storedAt(0), 5);
  });
});
