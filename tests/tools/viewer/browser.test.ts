import { join } from 'node:path';
import { decode } from 'fast-png';
import { chromium } from 'playwright-core';
import { settingFields } from 'reprise/gpu';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findChromiums } from '../../../tools/node/chromium.ts';
import { redShare, serve, writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';

const softwareGpu = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
const viewport = { width: 720, height: 440 };
/** The middle of the page, clear of the controls. */
const clip = { x: 0, y: 70, width: 720, height: 210 };
const file = "<b>yard's.json".replace(/[<>]/g, process.platform === 'win32' ? '' : '$&');

const folder = temporaryFolder();
const errors = [];
let server;
let browser;
let page;

async function drawn() {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForFunction(() => !document.querySelector('#clock').textContent.includes('→'));
  await page.waitForSelector('#picture[aria-busy="false"]');
}

async function picture() {
  await drawn();
  return decode(await page.screenshot({ clip }));
}

const isSame = (a, b) => Buffer.from(a.data).equals(b.data);
const tick = async () => Number(await page.inputValue('#scrub'));
const marks = (kind) => page.locator(`#marks [data-kind="${kind}"]`).count();
const setting = (label) => page.locator('#settings .tp-lblv', { hasText: label });

async function drag(from, to, button = 'left') {
  await page.mouse.move(...from);
  await page.mouse.down({ button });
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up({ button });
}

async function scrub(from, to) {
  const { x, y, width, height } = await page.locator('#scrub').boundingBox();
  await drag(...[from, to].map((share) => [x + 7 + (width - 14) * share, y + height / 2]));
}

beforeAll(async () => {
  await writeRectangle(join(folder.path, 'sign.glb'));
  const sign = { transform: { position: [2, 0, -2] }, shape: { kind: 'mesh', src: '../sign.glb' } };
  server = await serve([folder.write(`scenes/${file}`, { ...yard, entities: [...yard.entities, sign] })]);
  browser = await chromium.launch({ executablePath: findChromiums()[0], args: softwareGpu });
  page = await browser.newPage({ viewport, reducedMotion: 'reduce' });
  page.setDefaultTimeout(170_000);
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(server.url);
  await page.waitForSelector('body.ready');
});

afterAll(async () => {
  await browser?.close();
  server?.stop();
});

test('draws the scene, smaller than the page on a software adapter, and shows its name as text', async () => {
  await page.waitForFunction(() => document.querySelector('#frame-time').textContent);
  const [, width] = /ms · (\d+)\s×/.exec(await page.textContent('#frame-time'));
  expect(Number(width)).toBeLessThan(viewport.width);
  expect(await page.locator('#scene option').first().textContent()).toBe(file);

  // From here on the size is fixed, so that pictures can be compared.
  await page.click('#show-settings');
  await setting('Resolution').locator('select').selectOption('25%');
  await page.click('#show-settings');
  expect(redShare(await picture())).toBeGreaterThan(0.005);
});

test('the timeline drags both ways, and the same tick gives the same picture', async () => {
  const before = await picture();
  expect(await marks('explosion')).toBe(1);
  await scrub(0, 0.375);
  expect(await tick()).toBe(90);
  const during = await picture();
  expect(isSame(during, before)).toBe(false);
  await scrub(0.375, 1);
  await drawn();
  await scrub(1, 0.375);
  expect(isSame(await picture(), during)).toBe(true);
  await scrub(0.375, 0);
  expect(isSame(await picture(), before)).toBe(true);
});

test('steps both ways, jumps to a mark, plays and pauses', async () => {
  await page.keyboard.press(']');
  await page.click('#step-back');
  await page.click('#step-back');
  await page.keyboard.press('ArrowRight');
  await expect.poll(tick, { timeout: 60_000 }).toBe(59);

  await page.keyboard.press('Home');
  await page.selectOption('#speed', '0.25');
  await page.click('#play');
  await page.waitForFunction(() => document.querySelector('#scrub').valueAsNumber > 2);
  await page.keyboard.press('Space');
  await drawn();
  const pausedAt = await tick();
  await drawn();
  expect([await tick(), await page.getAttribute('#play', 'aria-label')]).toEqual([pausedAt, 'Play']);
  await page.keyboard.press('Home');
});

test('orbits, pans, zooms and changes camera, with no charge set off', async () => {
  const start = await picture();
  await page.mouse.move(360, 200);
  await page.mouse.wheel(0, -400);
  const nearer = await picture();
  expect(redShare(nearer)).toBeGreaterThan(2 * redShare(start));
  await drag([300, 200], [400, 200]);
  expect(isSame(await picture(), nearer)).toBe(false);
  await drag([10, 200], [710, 200], 'right');
  expect(redShare(await picture())).toBe(0);
  await page.click('#reset-view');
  expect(isSame(await picture(), start)).toBe(true);

  await page.selectOption('#camera', 'skyward');
  expect(redShare(await picture())).toBe(0);
  await page.mouse.click(360, 200);
  expect(await page.textContent('#hint')).toContain('only sky');
  await page.selectOption('#camera', 'main');
  expect(await marks('call')).toBe(0);
});

test.each(['Charge', 'Gun', 'Fire', 'Crate'])('a click with the tool %s shows, and is recorded', async (name) => {
  const secondOn = async () => {
    await page.click('#step-on', { modifiers: ['Shift'] });
    await drawn();
  };
  await page.locator('#actions button', { hasText: name }).click();
  await secondOn();
  const without = await picture();
  await page.click('#step-back', { modifiers: ['Shift'] });
  await drawn();
  const calls = await marks('call');
  await page.mouse.click(480, 240);
  await secondOn();
  expect(await marks('call')).toBe(calls + 1);
  if (name === 'Gun') expect(await marks('hit')).toBe(1);
  else expect(isSame(await picture(), without)).toBe(false);
});

test('the settings panel has every setting, and changes the picture', async () => {
  await page.keyboard.press('Home');
  await page.click('#show-settings');
  expect(await page.locator('#settings .tp-lblv:not(.tp-lblv-nol)').count()).toBe(
    Object.keys(settingFields).length + 1,
  );
  await setting('Exposure').locator('input').fill('0');
  await page.keyboard.press('Enter');
  await page.click('#show-settings');
  expect(redShare(await picture())).toBe(0);
});

test('the picker opens a demo, and a scene that has gone bad says where', async () => {
  await page.selectOption('#scene', 'outpost');
  await page.waitForSelector('body.ready');
  expect([await page.title(), new URL(page.url()).search]).toEqual(['outpost · Reprise', '?scene=outpost']);

  folder.write(`scenes/${file}`, '{ "entities": [\n{ "<i>sun</i>": {} }] }');
  await page.selectOption('#scene', file);
  await page.waitForSelector('text=This scene did not load');
  expect(await page.textContent('#message p')).toMatch(/json:2:\d+.*<i>sun<\/i>/);
  expect(errors).toEqual([]);
});

test.each([
  ['no WebGPU', () => delete Navigator.prototype.gpu],
  ['no adapter', () => Object.assign(navigator.gpu, { requestAdapter: async () => null })],
])('with %s, it says so', async (_, takeAway) => {
  const bare = await browser.newPage({ viewport });
  await bare.addInitScript(takeAway);
  await bare.goto(server.url);
  await bare.waitForSelector('text=This browser has no WebGPU');
  expect(await bare.isVisible('#transport')).toBe(false);
});
