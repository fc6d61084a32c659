// Follows "A first scene" in docs/editor.md step by step, and then opens what that saved in other ways.
import { join } from 'node:path';
import { sampleParticles, sampleWater } from 'reprise';
import { loadSceneFile } from 'reprise/node';
import { expect, onTestFinished, test } from 'vitest';
import { buildPackage } from '../../../tools/build/bundle.ts';
import { serve } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';
import { choose, enter, launchChromium, until } from './chromium.ts';

const folder = temporaryFolder();

test('a new user builds a breakable wall, a pond and an effect, and finds them after a reload', async () => {
  await buildPackage({ withTypes: false });
  const file = join(folder.path, 'yard.json');
  const [server, browser] = [await serve([file, '--new']), await launchChromium()];
  onTestFinished(() => browser.close().finally(server.stop));
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(600_000);
  await page.goto(`${server.url}?resolution=0.25`);
  await page.waitForSelector('body.ready');
  const field = (name) => page.locator(`aside:visible [data-field="${name}"] input`);
  const chosen = (name) => until(() => page.textContent('#entity-name')).toBe(name);
  async function add(words, name, fields = {}) {
    await page.keyboard.press('n');
    await choose(page, words);
    await chosen(name);
    for (const [key, values] of Object.entries(fields))
      for (const [axis, value] of values.entries()) await enter(field(key).nth(axis), `${value}`);
  }

  await page.keyboard.press('i');
  await page.click('#entities >> text=ground');
  await page.keyboard.press('Delete');
  await add('terrain', 'terrain');
  await add('pond', 'murkyPond', { position: [0, -0.2, 0] });
  await add('breakable', 'breakable', { position: [0, 1.25, -9], halfExtents: [3, 1.25, 0.15] });
  await enter(page.locator('#time'), '1');
  await page.keyboard.press('1');
  await page.mouse.click(500, 262);
  await page.waitForSelector('#events button');
  await enter(page.locator('#time'), '1.5');
  await page.click('#events button');
  await chosen('explosion at 1.00 s');
  await enter(field('chargeMass'), '20');
  await page.keyboard.press('9');
  await page.click('#add-effect');
  await choose(page, 'A new effect');
  await page.waitForSelector('#play[aria-label="Pause"]');
  await page.keyboard.press('Space');
  await page.keyboard.press('Control+s');
  await until(() => page.textContent('#hint')).toBe('Saved my-effect.effect.json, yard.json.');

  const world = await loadSceneFile(file);
  expect(sampleWater(world, [0, -0.5, 0]).submerged).toBe(true);
  world.step(59);
  expect(world.query('fragment')).toEqual([]);
  world.step(61);
  expect(world.query('fragment')).not.toEqual([]);
  // It has emitted 60 a second since 1.5 s.
  expect(Math.abs(sampleParticles(world, 'effect', 'sparks').length - 30)).toBeLessThanOrEqual(1);

  await page.keyboard.press('g');
  await enter(field('exposure'), '1,5');
  await page.goto(`${server.url}?time=99`);
  await until(() => page.textContent('#message')).toMatch(/cannot be followed exactly.*time=99/s);
  await until(() => page.url()).toMatch(/exposure=1.5.*resolution=0.25/);
  await page.click('#close-message');
  await page.click('#new-scene');
  await page.keyboard.press('Enter');
  await until(() => page.title()).toBe('untitled.json · Reprise');
  expect((await loadSceneFile(join(folder.path, 'untitled.json'))).query()).toHaveLength(3);
});
