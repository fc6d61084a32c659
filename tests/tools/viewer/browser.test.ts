import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { chromium } from 'playwright-core';
import { readReplay } from 'reprise';
import { settingFields } from 'reprise/gpu';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findChromiums } from '../../../tools/node/chromium.ts';
import { redShare, serve, writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';
import { writeGame } from './game.ts';

// The tests share one page, since the renderer is slow to start in software, and each begins where the last ended.
// They wait for what the page shows, never for a length of time.

const softwareGpu = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
const viewport = { width: 720, height: 440 };
const file = "<b>yard's.json".replace(/[<>]/g, process.platform === 'win32' ? '' : '$&');
const sign = { name: '<img src=x>', transform: { position: [2, 0, -2] }, shape: { kind: 'mesh', src: '../sign.glb' } };
const scene = { ...yard, entities: [...yard.entities, sign, { bell: {} }] };

const folder = temporaryFolder();
const errors = [];
let server;
let browser;
let page;

const until = (read) => expect.poll(read, { timeout: 150_000, interval: 100 });
const tick = async () => Number(await page.inputValue('#scrub'));
const marks = (kind) =>
  page.evaluate((kind) => Number(document.querySelector(`#tracks [data-kind="${kind}"]`)?.dataset.count ?? 0), kind);
const field = (name) => page.locator(`aside:visible [data-field="${name}"] input`);
const hint = (text) => page.waitForFunction((text) => document.querySelector('#hint').textContent.includes(text), text);
const isSame = (a, b) => Buffer.from(a.data).equals(b.data);

async function drawn() {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForSelector('body:has(#clock[aria-busy="false"]) #picture[aria-busy="false"]');
}

/** What is on the screen, without the controls. */
async function picture() {
  await drawn();
  return decode(await page.screenshot({ style: 'body > :not(#picture) { opacity: 0 }' }));
}

async function drag(from, to, button = 'left') {
  await page.mouse.move(...from);
  await page.mouse.down({ button });
  await page.mouse.move(...to);
  await page.mouse.up({ button });
}

async function scrub(from, to) {
  const { x, y, width, height } = await page.locator('#scrub').boundingBox();
  await drag(...[from, to].map((share) => [x + 7 + (width - 14) * share, y + height / 2]));
}

async function enter(input, text) {
  await input.fill(text);
  await input.press('Enter');
  await input.press('Escape');
}

async function saved(kind) {
  await page.click('#show-save');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click(`#save-${kind}`)]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

async function drop(name, bytes, [clientX, clientY] = [0, 0]) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.dispatchEvent('body', 'drop', { dataTransfer, clientX, clientY });
}

function keepDevices() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (options) {
    window.device = await requestDevice.call(this, options);
    return window.device;
  };
}

beforeAll(async () => {
  await writeRectangle(join(folder.path, 'sign.glb'));
  server = await serve([folder.write(`scenes/${file}`, scene), '--module', writeGame(folder)]);
  browser = await chromium.launch({ executablePath: findChromiums()[0], args: softwareGpu });
  page = await browser.newPage({
    viewport,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page.setDefaultTimeout(170_000);
  page.on('pageerror', (error) => errors.push(error.message));
  await page.addInitScript(keepDevices);
  await page.goto(`${server.url}?time=0.5&camera=skyward`);
  await page.waitForSelector('body.ready');
});

afterAll(async () => {
  await browser?.close();
  server?.stop();
});

test('opens at its link, draws smaller than the page on a software adapter, and shows a name as text', async () => {
  await page.waitForFunction(() => document.querySelector('#frame-time').textContent);
  const [, width] = /ms · (\d+)\s×/.exec(await page.textContent('#frame-time'));
  expect(Number(width)).toBeLessThan(viewport.width);
  expect([await tick(), await page.inputValue('#camera')]).toEqual([30, 'skyward']);
  expect(await page.locator('#scene option').first().textContent()).toBe(file);

  // From here on the size is fixed, so that pictures can be compared.
  await page.click('#show-settings');
  await page.locator('#settings select').first().selectOption('25%');
  await page.click('#show-settings');
  expect(redShare(await picture())).toBe(0);
  await page.mouse.click(360, 200);
  await hint('only sky');
  await page.keyboard.press('c');
  expect(redShare(await picture())).toBeGreaterThan(0.003);
});

test('the timeline drags both ways, and the same tick gives the same picture', async () => {
  const before = await picture();
  await scrub(0.125, 0.375);
  await until(tick).toBe(90);
  const during = await picture();
  expect(isSame(during, before)).toBe(false);
  await scrub(0.375, 1);
  await drawn();
  await scrub(1, 0.375);
  expect(isSame(await picture(), during)).toBe(true);

  // Smoke is slow to draw in software, so it stays off until the last test of pictures.
  await page.click('#show-settings');
  await page.fill('#setting-search', 'effects at all');
  await page.click('#settings [data-field="enabled"] label');
  await page.click('#show-settings');
  expect(isSame(await picture(), before)).toBe(true);
});

test('steps both ways, jumps to a mark, plays and pauses', async () => {
  await page.keyboard.press('[');
  await page.click('#step-back', { modifiers: ['Shift'] });
  await page.keyboard.press('ArrowRight');
  await until(tick).toBe(2);
  await page.selectOption('#speed', '0.02');
  await page.click('#play');
  await until(tick).toBeGreaterThan(2);
  await page.keyboard.press('Space');
  await drawn();
  const pausedAt = await tick();
  await drawn();
  expect([await tick(), await page.getAttribute('#play', 'aria-label')]).toEqual([pausedAt, 'Play']);
  await page.keyboard.press('Home');
});

test('zooms, orbits and pans with no charge set off, and a link holds the view', async () => {
  const start = await picture();
  await page.mouse.move(360, 200);
  await page.mouse.wheel(0, -400);
  await until(() => page.url()).toContain('view=');
  expect(redShare(await picture())).toBeGreaterThan(2 * redShare(start));
  const view = async () => {
    await page.evaluate(() => navigator.clipboard.writeText(''));
    await page.click('#copy-link');
    await until(() => page.evaluate(() => navigator.clipboard.readText())).toContain('time=0&camera=main');
    const link = new URL(await page.evaluate(() => navigator.clipboard.readText()));
    return link.searchParams.get('view').split(',').map(Number);
  };
  await drag([300, 200], [520, 200]);
  const [x, , z, ...target] = await view();
  expect([Math.sign(x), z, target]).toEqual([-1, 0, [0, 0.5, 0]]);
  await drag([300, 200], [400, 200], 'right');
  expect((await view())[5]).toBeLessThan(-1);
  await page.click('#reset-view');
  expect(isSame(await picture(), start)).toBe(true);
  expect(await marks('call')).toBe(0);
});

test('a click inspects an entity, and an edit is a change that can be undone', async () => {
  await page.click('#use-inspect');
  await page.mouse.click(360, 220);
  await until(() => page.textContent('#entity-name')).toBe('block');
  expect(await page.locator('#entities option').allTextContents()).toContain(sign.name);
  await enter(field('radius'), '-1');
  await hint('shape.radius is -1');
  await until(() => field('radius').inputValue()).toBe('0.5');
  expect(await marks('call')).toBe(0);

  // The focus stays in the field, where Ctrl+Z would otherwise be the browser's.
  await field('color').first().fill('#0000ff');
  await page.keyboard.press('Enter');
  await until(() => marks('call')).toBe(1);
  expect(redShare(await picture())).toBe(0);
  await page.keyboard.press('Control+z');
  await until(() => field('color').first().inputValue()).toBe('#e70000');
  expect(await marks('call')).toBe(0);
  await page.keyboard.press('Control+Shift+z');
  await until(() => field('color').first().inputValue()).toBe('#0000ff');

  // While a value is being typed, Ctrl+Z undoes the typing and no change.
  await field('radius').click();
  await page.keyboard.type('7');
  await page.keyboard.press('Control+z');
  expect([await field('radius').inputValue(), await marks('call')]).toEqual(['0.5', 1]);
  await page.keyboard.press('Control+z');
  await until(() => marks('call')).toBe(0);
});

test('a save holds a value that is still being typed, and one that is refused saves nothing and says so', async () => {
  await field('radius').fill('-2');
  await page.keyboard.press('Control+s');
  await until(() => page.textContent('#message')).toMatch(/Nothing was saved.*radius is -2/s);
  await page.click('#close-message');

  await field('radius').fill('0.75');
  const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Control+s')]);
  expect(readReplay(readFileSync(await download.path())).calls).toMatchObject([
    { changes: { shape: { radius: 0.75 } } },
  ]);
  await page.click('#undo');
  await until(() => marks('call')).toBe(0);
});

test('each tool adds its entity, and so does a dropped model', async () => {
  for (const [tool, label] of Object.entries({ charge: 'explosion', gun: 'projectile', fire: 'fire', crate: 'box' })) {
    await page.click(`#use-${tool}`);
    await page.mouse.click(560, 260);
    await until(() => page.locator('#entities option').last().textContent()).toContain(label);
  }
  await drop('<u>.glb', readFileSync(join(folder.path, 'sign.glb')), [450, 260]);
  await until(() => field('src').inputValue()).toBe('<u>.glb');
  await page.keyboard.press('i');
  await page.keyboard.press('Escape');
});

test('asks before a switch, a drop, a reload or leaving discards changes', async () => {
  const keepEditing = async (reason) => {
    await page.waitForSelector(`#unsaved[open] >> text=${reason}`);
    await page.click('text=Keep editing');
    await until(() => page.inputValue('#scene')).toBe(file);
  };
  await page.selectOption('#scene', 'room');
  await keepEditing('Opening room');
  await drop('other.json', Buffer.from(JSON.stringify(yard)));
  await keepEditing('Opening other.json');
  folder.write(`scenes/${file}`, scene);
  await keepEditing('has changed on disk');
  const [dialog] = await Promise.all([
    page.waitForEvent('dialog'),
    page.evaluate(() => void setTimeout(() => location.reload())),
  ]);
  expect(dialog.type()).toBe('beforeunload');
  await dialog.dismiss();

  await page.route('**/scene?name=room', (route) => route.fulfill({ status: 422, body: 'room is broken' }));
  await page.selectOption('#scene', 'room');
  await until(() => page.textContent('#message p')).toBe('room is broken');
  await page.click('#close-message');
  expect([await page.inputValue('#scene'), await page.title(), await marks('call')]).toEqual([
    file,
    `${file} · Reprise`,
    1,
  ]);
});

test('saves a still, a scene and a replay, and the replay, dropped, shows the same picture', async () => {
  for (let press = 0; press < 3; press++) await page.keyboard.press('ArrowRight');
  const shown = await picture();
  await page.keyboard.press('t');
  expect(await page.locator('#track-names button').allInnerTexts()).toEqual(
    expect.arrayContaining(['Explosion', 'Launch', 'Hit', 'Fire', 'Change', '<b>ring</b>']),
  );
  await page.keyboard.press('t');

  const still = await saved('still');
  expect([still.name, decode(still.bytes)]).toMatchObject([
    expect.stringContaining('-0.05s.png'),
    { width: 180, height: 110 },
  ]);
  expect(redShare(decode(still.bytes))).toBeGreaterThan(0.001);
  expect(JSON.parse((await saved('scene')).bytes).timeline).toHaveLength(6);
  const { bytes } = await saved('replay');
  expect(readReplay(bytes).calls).toHaveLength(5);

  await drop('bad.replay', bytes.with(40, bytes[40] ^ 1));
  await until(() => page.textContent('#message p')).toContain('damaged');
  await page.click('#close-message');
  expect([await page.inputValue('#scene'), await marks('call')]).toEqual([file, 1]);

  await drop('run.replay', bytes);
  await until(() => page.title()).toBe('run.replay · Reprise');
  await page.waitForSelector('body.ready');
  for (let press = 0; press < 3; press++) await page.keyboard.press('ArrowRight');
  expect(isSame(await picture(), shown)).toBe(true);
});

test('saving the file reloads it at the same time and view; a bad one says where, and the old one stays', async () => {
  await page.selectOption('#scene', file);
  await until(() => page.title()).toBe(`${file} · Reprise`);
  await page.waitForSelector('body.ready');
  await page.keyboard.press(']');
  await page.keyboard.press('a');
  const before = await picture();

  folder.write(`scenes/${file}`, '{ "entities": [\n{ "<i>sun</i>": {} }] }');
  await until(() => page.textContent('#message p')).toMatch(/json:2:\d+.*<i>sun<\/i>/);
  expect(await page.isVisible('#transport')).toBe(true);

  await page.click('#close-message');
  await page.click('#use-crate');
  await page.mouse.click(560, 260);
  await until(() => marks('call')).toBe(1);
  folder.write(`scenes/${file}`, { ...scene, duration: 5 });
  await page.click('text=Discard them');
  await until(() => page.getAttribute('#scrub', 'max')).toBe('300');
  expect([await tick(), await page.isVisible('#message')]).toEqual([61, false]);
  expect(isSame(await picture(), before)).toBe(true);
});

test('the settings panel has every setting, and a lost GPU is replaced and draws the same frame', async () => {
  const before = await picture();
  await page.click('#show-settings');
  expect(await page.locator('#settings [data-field]').count()).toBe(Object.keys(settingFields).length);
  await page.click('#settings [data-field="enabled"] label');
  const withSmoke = await picture();
  expect(isSame(withSmoke, before)).toBe(false);

  const lost = await page.evaluateHandle(() => window.device);
  await lost.evaluate((device) => device.destroy());
  await hint('has been started again');
  expect(await lost.evaluate((device) => device === window.device)).toBe(false);
  expect(isSame(await picture(), withSmoke)).toBe(true);
  expect(errors).toEqual([]);
});

test.each([
  ['no WebGPU', () => delete Navigator.prototype.gpu],
  ['no adapter', () => Object.assign(navigator.gpu, { requestAdapter: async () => null })],
])('with %s, it says so', async (_, takeAway) => {
  const bare = await browser.newPage({ viewport });
  await bare.addInitScript(takeAway);
  await bare.goto(server.url);
  await bare.waitForSelector('text=This browser has no WebGPU', { timeout: 170_000 });
  expect(await bare.isVisible('#transport')).toBe(false);
  await bare.close();
});
