import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { readReplay } from 'reprise';
import { settingFields } from 'reprise/gpu';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { decodeVideo, redShare, serve, writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';
import { choose, enter, launchChromium, until } from './chromium.ts';
import { writeGame } from './game.ts';

// The tests share one page, since the renderer is slow to start in software, and each begins where the last ended.
// They wait for what the page shows, never for a length of time.

const viewport = { width: 720, height: 440 };
const file = "<b>yard's.json".replace(/[<>]/g, process.platform === 'win32' ? '' : '$&');
const sign = { name: '<img src=x>', transform: { position: [2, 0, -2] }, shape: { kind: 'mesh', src: '../sign.glb' } };
const scene = { ...yard, entities: [...yard.entities, sign, { bell: {} }] };
const sceneText = JSON.stringify(scene, null, 2);

const folder = temporaryFolder();
const errors = [];
let server;
let browser;
let page;

const tick = async () => Number(await page.inputValue('#scrub'));
const isEdited = async () => (await page.title()).startsWith('•');
const onDisk = (name = file) => readFileSync(join(folder.path, 'scenes', name), 'utf8');
const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
const field = (name) => page.locator(`aside:visible [data-field="${name}"] input`);
const width = () => field('halfExtents').first();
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
  browser = await launchChromium();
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
  expect(await isEdited()).toBe(false);
});

test('a click inspects an entity, and an edit is a change that can be undone', async () => {
  await page.click('#use-inspect');
  await page.mouse.click(360, 221);
  await until(() => page.textContent('#entity-name')).toBe('block');
  expect(await page.locator('#entities option').allTextContents()).toContain(sign.name);
  for (const [typed, message] of Object.entries({
    '-1': 'halfExtents is [-1',
    '5o': 'not a number',
    '1,500': 'could be',
  })) {
    await enter(width(), typed);
    await hint(message);
    await until(() => width().inputValue()).toBe('0.5');
  }
  await until(isEdited).toBe(false);

  // The focus stays in the field, where Ctrl+Z would otherwise be the browser's.
  await field('color').first().fill('#0000ff');
  await page.keyboard.press('Enter');
  await until(isEdited).toBe(true);
  expect(redShare(await picture())).toBe(0);
  await page.keyboard.press('Control+z');
  await until(() => field('color').first().inputValue()).toBe('#e70000');
  expect(await isEdited()).toBe(false);
  await page.keyboard.press('Control+Shift+z');
  await until(() => field('color').first().inputValue()).toBe('#0000ff');

  // While a value is being typed, Ctrl+Z undoes the typing and no change.
  await width().click();
  await page.keyboard.type('7');
  await page.keyboard.press('Control+z');
  expect([await width().inputValue(), await isEdited()]).toEqual(['0.5', true]);
  await page.keyboard.press('Control+z');
  await until(isEdited).toBe(false);
});

test('a save holds a value that is still being typed, and one that is refused saves nothing and says so', async () => {
  await width().fill('two');
  await page.keyboard.press('Control+s');
  await until(() => page.textContent('#message')).toMatch(/Nothing was saved.*not a number/s);
  await page.click('#close-message');

  await width().fill('0,75');
  await page.keyboard.press('Control+s');
  await until(onDisk).toBe(sceneText.replace('"box"', '"box",\n        "halfExtents": [0.75, 0.5, 0.5]'));
  await until(isEdited).toBe(false);
  // The page's own save is no reason to reload, so it can still be undone.
  await press('Control+z');
  await until(() => width().inputValue()).toBe('0.5');
  await press('Control+s', 'Escape');
  await until(onDisk).toBe(sceneText);
});

test('a handle drags the chosen entity, with a snap; keys step, duplicate, rename, reparent and delete it', async () => {
  const position = () => field('position').evaluateAll((inputs) => inputs.map(({ value }) => value).join());
  await press('6');
  await page.selectOption('#action-size', 'Snap 1 m');
  // The camera is 9.3 m away, where a metre is 50 pixels.
  await drag([420, 220], [530, 220]);
  await until(position).toBe('2,0.5,0');
  await page.locator('#action-size').blur();
  await press('Shift+Z', 'Control+d');
  await until(() => page.textContent('#entity-name')).toBe('block 2');
  await press('F2');
  await page.keyboard.type('<i>twin');
  await press('Enter', 'Tab', 'Enter');
  await choose(page, 'block');
  await until(() => page.locator('#entities option').allTextContents()).toContain('\u2003<i>twin');
  expect(await position()).toBe('0,0,0');
  await page.selectOption('#entities', { label: 'block' });
  await until(position).toBe('2,0.5,-1');
  await page.locator('#entities').press('Delete');
  await until(() => page.textContent('#entity-count')).toBe('7');
  for (let count = 0; count < 6; count++) await press('Control+z');
  await until(isEdited).toBe(false);
  await page.locator('#entities').blur();
});

test('an event is dragged, stepped and deleted; times are typed; and a change at a time makes an event', async () => {
  const pins = () => page.locator('#events button').evaluateAll((all) => all.map(({ title }) => title));
  const [pin, lane] = await Promise.all(['#events button', '#events'].map((name) => page.locator(name).boundingBox()));
  await drag([pin.x + 8, pin.y + 8], [pin.x + 8 + lane.width / 4, pin.y + 8]);
  await until(pins).toEqual(['explosion at 2.00 s']);
  await press(';', 'Shift+ArrowRight', 'ArrowLeft');
  await until(pins).toEqual(['explosion at 2.98 s']);
  await press('Delete');
  await until(pins).toEqual([]);

  await enter(page.locator('#duration'), '6');
  await enter(page.locator('#time'), '0,5');
  await until(async () => [await tick(), await page.getAttribute('#scrub', 'max')]).toEqual([30, '360']);
  await page.selectOption('#entities', { label: 'block' });
  await page.locator('#entities').blur();
  await drawn();
  await press('m', 'y');
  await until(pins).toEqual(['Change block at 0.50 s']);
  expect(await page.textContent('#edit-mode')).toBe('At 0.50 s');
  await press('m', 'Home');
  for (let count = 0; count < 6; count++) await press('Control+z');
  await until(isEdited).toBe(false);
});

test("an effect's curve and gradient are edited by pointer and by keys, and it is saved beside the scene", async () => {
  const row = (id, part) => page.locator(`#effects [data-row="${id}"] ${part}`);
  await press('i', '9');
  await page.click('#add-effect');
  await choose(page, 'new effect');
  await page.waitForSelector('#play[aria-label="Pause"]');
  await press('/');
  await enter(page.locator('#time'), '0');
  await until(() => page.textContent('#layers small')).toMatch(/^9\d · 100%/);

  await row('opacity.curve', '.curve').evaluate((plot) => plot.scrollIntoView({ block: 'center' }));
  const { x, y, width, height } = await row('opacity.curve', '.curve').boundingBox();
  await page.mouse.dblclick(x + width / 2, y + 5);
  await until(() => row('opacity.curve', 'button').count()).toBe(3);
  // The plot's top is at 1.25.
  await drag([x + width / 2, y + 0.6 * height], [x + width / 4, y + 0.2 * height]);
  await until(async () => Number(await row('opacity.curve.at', 'input').inputValue())).toBeCloseTo(0.25, 1);
  await press('ArrowDown');
  await row('color', '[title^="A curve"]').press('Enter');
  await enter(row('color.curve.value', 'input').first(), '0f0');
  await page.click('#layers >> text=M');
  await press('Control+s');
  await hint('Saved my-effect.effect.json');
  const [layer] = JSON.parse(onDisk('my-effect.effect.json')).layers;
  expect([layer.opacity.curve[1], layer.color.curve, layer.visible]).toEqual([
    [expect.closeTo(0.25, 1), expect.closeTo(0.975, 1)],
    [
      [0, [0, 6, 0]],
      [1, [6, 3, 1]],
    ],
    undefined,
  ]);
  for (let count = 0; count < 6; count++) await press('Control+z');
  await press('Control+s', '9');
  await until(onDisk).toBe(sceneText);
});

test('a video has the frames of the loop', async () => {
  await press('t');
  await enter(page.locator('#loop-to'), '0.1');
  await until(() => page.url()).toContain('loop=0,0.1');
  await page.click('#show-save');
  await page.click('#save-video');
  await page.selectOption('#video [name="size"]', '320x180');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#video >> text=/^Export$/')]);
  const data = await decodeVideo(await download.path());
  expect(data.length).toBe(3 * 320 * 180 * 4);
  expect(redShare({ data, channels: 4, width: 320, height: 3 * 180 })).toBeGreaterThan(0.003);
  await page.click('#whole-loop');
  await press('t', 'Escape');
});

test('each tool adds its entity, and so does a dropped model', async () => {
  await press('i');
  for (const [tool, label] of Object.entries({ charge: 'explosion', gun: 'projectile', fire: 'fire', crate: 'box' })) {
    await page.click(`#use-${tool}`);
    await page.mouse.click(560, 260);
    // The last is the timeline's own explosion.
    await until(() => page.locator('#entities option').nth(-2).textContent()).toContain(label);
  }
  await drop('<u>.glb', readFileSync(join(folder.path, 'sign.glb')), [450, 260]);
  await until(() => page.textContent('[data-row="shape.src"] .tp-btnv_t')).toBe('<u>.glb');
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
  folder.write(`scenes/${file}`, `${sceneText} // Theirs.`);
  await keepEditing('has changed on disk');
  await press('Control+s');
  await until(() => page.textContent('#message')).toMatch(/Nothing was saved.*has changed on disk/s);
  expect(onDisk()).toContain('Theirs');
  await page.click('#close-message');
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
  expect([await page.inputValue('#scene'), await page.title()]).toEqual([file, `• ${file} · Reprise`]);
});

test('saves a still, a scene and a replay, and the replay, dropped, shows the same picture', async () => {
  await press('ArrowRight', 'ArrowRight', 'ArrowRight');
  const shown = await picture();
  await page.keyboard.press('t');
  expect(await page.locator('#track-names button').allInnerTexts()).toEqual(
    expect.arrayContaining(['Explosion', 'Launch', 'Hit', '<b>ring</b>']),
  );
  await page.keyboard.press('t');

  const still = await saved('still');
  expect([still.name, decode(still.bytes)]).toMatchObject([
    expect.stringContaining('-0.05s.png'),
    { width: 180, height: 110 },
  ]);
  expect(redShare(decode(still.bytes))).toBeGreaterThan(0.001);
  expect(JSON.parse((await saved('scene')).bytes).entities).toHaveLength(scene.entities.length + 5);
  await until(() => page.textContent('#message p')).toContain('It does not hold <u>.glb');
  await saved('archive');
  const { bytes } = await saved('replay');
  expect(readReplay(bytes).lastTick).toBe(240);

  await drop('bad.replay', bytes.with(40, bytes[40] ^ 1));
  await until(() => page.textContent('#message p')).toContain('damaged');
  await page.click('#close-message');
  expect([await page.inputValue('#scene'), await page.isEnabled('#undo')]).toEqual([file, true]);

  await drop('run.replay', bytes);
  await until(() => page.title()).toBe('run.replay · Reprise');
  await page.waitForSelector('body.ready');
  await press('ArrowRight', 'ArrowRight', 'ArrowRight');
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
  folder.write(`scenes/${file}`, scene);
  await hint('Reloaded');
  await page.click('#use-crate');
  await page.mouse.click(560, 260);
  await hint('Placed');
  // A new export of a model that it names keeps the edit.
  await writeRectangle(join(folder.path, 'sign.glb'));
  await hint('Reloaded');
  expect(await isEdited()).toBe(true);
  folder.write(`scenes/${file}`, { ...scene, duration: 7 });
  await page.click('text=Discard them');
  await until(() => page.getAttribute('#scrub', 'max')).toBe('420');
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
