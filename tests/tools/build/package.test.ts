import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, transform } from 'esbuild';
import { decode } from 'fast-png';
import { chromium } from 'playwright-core';
import { loadScene, sceneSchema } from 'reprise';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { serveFolder } from '../../../tools/build/site.ts';
import { findChromiums } from '../../../tools/node/chromium.ts';
import { png } from '../../components/files.ts';
import { openDevice } from '../../gpu/three/dawn.ts';
import { execute, redShare, serve, writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder, writeForwardingPackage } from '../folders.ts';

/** KB, gzipped. The renderer is over its aim of 300, and is held where it stands. */
const ceilings = { simulation: 200, renderer: 325 };
const falling = { entities: [{ transform: { position: [0, 2, 0] }, shape: { kind: 'box' }, body: {} }] };

const project = temporaryFolder();
const installed = join(project.path, 'node_modules/reprise');
const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const shell = (line, cwd = project.path) => execute(line, [], { shell: true, cwd });

async function succeed(line, cwd = project.path) {
  const { code, stdout, stderr } = await shell(line, cwd);
  expect(code, stdout + stderr).toBe(0);
  return stdout.trim();
}

beforeAll(async () => {
  // The project already has a three.js that is far older than the one that `reprise/three` needs.
  project.write('old-three/package.json', { name: 'three', version: '0.150.0' });
  project.write('package.json', { name: 'game', private: true, type: 'module' });
  await succeed('npm install --install-links ./old-three');
  project.write('yard.json', yard);
  const tarball = await succeed(`npm pack --ignore-scripts --silent --pack-destination "${project.path}"`, '.');
  await succeed(`npm install --prefer-offline --install-links ./${tarball}`);
});

test('its types check, and refuse a wrong field', async () => {
  project.write(
    'game.ts',
    `import { createWorld, math } from 'reprise';
    import { createRenderer } from 'reprise/gpu';
    import { createSession, dataChannelTransport, webSocketTransport } from 'reprise/net';
    import { createHeadlessRenderer } from 'reprise/node';
    import { matchers, type RepriseMatchers, syncTest } from 'reprise/testing';
    const world = await createWorld();
    (await syncTest(world, { between: (same) => same.spawn({ fire: {} }) }))?.tick.toFixed();
    const session = createSession(world, { transport: () => webSocketTransport(new WebSocket('ws://localhost')) });
    session.accept(dataChannelTransport(new RTCPeerConnection().createDataChannel('session')));
    // @ts-expect-error
    createSession(world, { inputDelay: 'two' });
    matchers satisfies Record<keyof RepriseMatchers, unknown>;
    world.spawn({ explosion: { chargeMass: 2 } });
    // @ts-expect-error
    world.spawn({ explosion: { chargeMas: 2 } });
    // @ts-expect-error
    math.sin('1');
    // @ts-expect-error
    await createHeadlessRenderer({ toneMap: 'vivid' });
    (await createRenderer({ canvas: new OffscreenCanvas(1, 1) })).render(world.snapshot(), { position: [0, 1, 2] });`,
  );
  const tsc = `node "${resolve('node_modules/typescript/bin/tsc')}" --noEmit --strict --target es2023`;
  for (const module of ['nodenext', 'preserve']) await succeed(`${tsc} --module ${module} game.ts`);
});

test('plain Node runs a world with a model and a body to the same hash, with one copy of the engine', async () => {
  await writeRectangle(join(project.path, 'sign.glb'));
  const crate = { transform: { position: [-2, 2, 0] }, shape: { kind: 'box' }, body: {} };
  const scene = { ...yard, entities: [...yard.entities, crate, { shape: { kind: 'mesh', src: 'sign.glb' } }] };
  project.write('street.json', scene);
  project.write(
    'run.js',
    `import { RepriseError } from 'reprise';
    import { loadSceneFile } from 'reprise/node';
    const world = await loadSceneFile('street.json');
    world.step(120);
    console.log(world.hash(), await loadSceneFile('missing.json').catch((error) => error instanceof RepriseError));`,
  );
  const world = await loadScene(scene, { base: project.path });
  world.step(120);
  expect(await succeed('node run.js')).toBe(`${world.hash()} true`);
});

test('vitest runs a sync test with it', async () => {
  project.write(
    'yard.test.js',
    `import { loadSceneFile } from 'reprise/node';
    import { matchers } from 'reprise/testing';
    expect.extend(matchers);
    test('in sync', async () => expect(await loadSceneFile('yard.json')).toStayInSync({ ticks: 70 }));`,
  );
  const report = await succeed(
    `node "${resolve('node_modules/vitest/vitest.mjs')}" run --globals --reporter json --outputFile report.json`,
  );
  expect(JSON.parse(readFileSync(join(project.path, 'report.json'), 'utf8')), report).toMatchObject({
    numPassedTests: 1,
  });
});

/** The texts of what a page loads at the start, and of what it loads when that is wanted. */
async function bundle(contents) {
  const { metafile, outputFiles, warnings } = await build({
    entryPoints: [project.write('page.js', contents)],
    absWorkingDir: project.path,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    outdir: 'site',
    write: false,
    metafile: true,
  });
  expect(warnings).toEqual([]);
  const eager = new Set(['site/page.js']);
  for (const path of eager)
    for (const next of metafile.outputs[path].imports) if (next.kind === 'import-statement') eager.add(next.path);
  const isEager = ({ path }) => [...eager].some((name) => join(project.path, name) === path);
  const texts = (files) => files.map(({ text }) => text);
  return {
    first: texts(outputFiles.filter(isEager)),
    later: texts(outputFiles.filter((file) => !isEager(file))),
    files: outputFiles,
  };
}

const kilobytes = (texts) => texts.reduce((sum, text) => sum + gzipSync(text).length, 0) / 1000;

/** Runs a page that simulates a sea, a solid and an explosion, and may draw them. It gives the texts of the files that it fetches. */
async function fetchedBy(files, folder) {
  const fetched = new Set();
  globalThis.noteFetch = (path) => fetched.add(path);
  for (const { path, text } of files)
    project.write(join(folder, relative(project.path, path)), `${text}\nnoteFetch(${JSON.stringify(path)});`);
  project.write('site/package.json', '{ "type": "module" }');
  const page = await import(pathToFileURL(join(project.path, folder, 'site/page.js')).href);
  const entities = [{ sun: {} }, { water: { preset: 'ocean' } }, { shape: { kind: 'box' } }, { explosion: {} }];
  const world = await page.loadScene({ entities }, { physics: false, flow: false });
  if (page.createRenderer) {
    const device = await openDevice();
    const renderer = await page.createRenderer({ device, width: 16, height: 16, prepare: [world.snapshot()] });
    renderer.dispose();
    device.destroy();
  }
  return files.filter(({ path }) => fetched.has(path)).map(({ text }) => text);
}

test('esbuild bundles it with no plugin, glTF and Rapier load only when wanted, and it is within its size', async () => {
  const simulation = "export { createWorld, loadScene } from 'reprise';";
  const alone = await bundle(simulation);
  const drawn = await bundle(`${simulation} export { createRenderer } from 'reprise/gpu';`);
  for (const sign of ['KHR_mesh_quantization', 'rawphysicspipeline'])
    expect([drawn.first, drawn.later].map((texts) => texts.some((text) => text.includes(sign)))).toEqual([false, true]);
  // esbuild also writes the linker and the accelerator, which this page never loads.
  const isReachable = (text) => !text.includes('"reprise::"') && !text.includes('"schedule.wesl"');
  const [all, without] = [drawn, alone].map(({ first, later }) => kilobytes([...first, ...later.filter(isReachable)]));
  const simulating = kilobytes(await fetchedBy(alone.files, 'alone'));
  const sizes = {
    simulation: kilobytes(alone.first),
    'its hash': simulating - kilobytes(alone.first),
    renderer: kilobytes(await fetchedBy(drawn.files, 'drawn')) - simulating,
    'all features': all - without,
  };
  console.log(
    `Gzipped KB: ${Object.entries(sizes)
      .map(([name, size]) => `${name} ${size.toFixed(1)}`)
      .join(', ')}`,
  );
  for (const part of Object.keys(ceilings)) expect(sizes[part], part).toBeLessThan(ceilings[part]);
});

test('no file of it has a top-level await, which many bundlers and Safari trip on', async () => {
  const check = (code) => transform(code, { supported: { 'top-level-await': false } });
  const scripts = readdirSync(join(installed, 'dist'), { recursive: true }).filter((name) => name.endsWith('.js'));
  expect(scripts).toContain('cli.js');
  for (const name of scripts) await check(readFileSync(join(installed, 'dist', name), 'utf8'));
  await expect(check('await 1')).rejects.toThrow('Top-level await');
});

describe('in Chromium', () => {
  const [policy] = /(?<=^Content-Security-Policy: ).*/m.exec(readFileSync('docs/platforms.md', 'utf8'));
  const hill = png([
    [0, 255],
    [0, 0],
  ]);
  const terrain = (src) => ({ entities: [...falling.entities, { shape: { kind: 'terrain', src } }, pond] });
  const pond = { transform: { position: [200, 0, 0] }, water: { shape: 'rectangle', halfExtents: [1, 1] }, flow: {} };
  const data = `data:;base64,${Buffer.from(hill).toString('base64')}`;
  /** Makes worlds at the same time, each of which finds the same file another way, and gives their hashes. */
  const game = `import { loadScene } from 'reprise';
    export async function play() {
      const blob = URL.createObjectURL(new Blob([new Uint8Array([${[...hill]}])]));
      const sources = ['${data}', blob, '/my hill.png', '/my%20hill.png', '/my%20hill.png?v=2'];
      const scene = (src) => JSON.parse('${JSON.stringify(terrain('SRC'))}'.replace('SRC', src));
      const worlds = await Promise.all(sources.map((src) => loadScene(scene(src))));
      for (const world of worlds) world.step(30);
      return worlds.map((world) => world.hash());
    }`;
  const pageWith = (script, content = policy) =>
    `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${content}">${script}`;
  const listening =
    'worker.onmessage = ({ data }) => report(data); worker.onerror = ({ message }) => report(String(message));';
  let [browser, expected] = [];

  beforeAll(async () => {
    project.write('play.js', game);
    project.write('worker.js', "import { play } from './play.js'; play().catch(String).then(postMessage);");
    for (const folder of ['plain', 'public']) project.write(`${folder}/my hill.png`, hill);
    browser = await chromium.launch({ executablePath: findChromiums()[0], args: ['--disable-gpu'] });
    const world = await loadScene(terrain(data));
    world.step(30);
    expected = Array(5).fill(world.hash());
  });
  afterAll(() => browser?.close());

  /** Serves a folder, opens a page of it, and gives what that passes to `report`. */
  async function resultOf(folder, name = '') {
    const { url, stop } = await serveFolder(join(project.path, folder));
    const page = await browser.newPage();
    try {
      return await new Promise((resolve, reject) => {
        page.on('pageerror', reject);
        page
          .exposeFunction('report', resolve)
          .then(() => page.goto(url + name))
          .catch(reject);
      });
    } finally {
      await page.close();
      await stop();
    }
  }

  async function bundleByDefault(entry, outfile) {
    const { warnings } = await build({ entryPoints: [entry], outfile, bundle: true, absWorkingDir: project.path });
    expect(warnings).toEqual([]);
  }

  test("esbuild's default bundle runs under the manual's policy, and not without WebAssembly", async () => {
    project.write(
      'classic.js',
      `import { createRenderer } from 'reprise/gpu';
      import { play } from './play.js';
      globalThis.createRenderer = createRenderer;
      play().catch(String).then(report);`,
    );
    await bundleByDefault('classic.js', 'plain/classic.js');
    const script = '<script src="classic.js"></script>';
    project.write('plain/index.html', pageWith(script));
    expect(await resultOf('plain')).toEqual(expected);
    project.write('plain/strict.html', pageWith(script, policy.replace(" 'wasm-unsafe-eval'", '')));
    expect(await resultOf('plain', 'strict.html')).toContain('WebAssembly');
  });

  test('it runs in a worker that was made from a blob: URL', async () => {
    await bundleByDefault('worker.js', 'plain/worker.js');
    project.write(
      'plain/inline.js',
      `const worker = new Worker(URL.createObjectURL(await (await fetch('worker.js')).blob())); ${listening}`,
    );
    project.write('plain/inline.html', pageWith('<script type="module" src="inline.js"></script>'));
    expect(await resultOf('plain', 'inline.html')).toEqual(expected);
  });

  test('Vite builds it with no configuration, with the world in a worker', async () => {
    project.write('index.html', pageWith('<script type="module" src="main.js"></script>'));
    project.write(
      'main.js',
      `import { createRenderer } from 'reprise/gpu';
      globalThis.createRenderer = createRenderer;
      const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }); ${listening}`,
    );
    const { code, stdout, stderr } = await shell(`node "${resolve('node_modules/vite/bin/vite.js')}" build`);
    expect(code, stderr).toBe(0);
    expect(stdout + stderr).not.toContain('externalized');
    expect(await resultOf('dist')).toEqual(expected);
  });
});

test("it has the schema of scenes, and writes one with a game's components", async () => {
  const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
  expect(read(createRequire(join(project.path, 'run.js')).resolve('reprise/scene.schema.json'))).toEqual(sceneSchema());
  project.write(
    'own.js',
    `import { defineComponent, field } from 'reprise';
    export const components = [defineComponent({ name: 'health', fields: { points: field.number({ min: 0 }) } })];`,
  );
  await succeed('npx --no reprise schema --module own.js --out own.schema.json');
  expect(read(join(project.path, 'own.schema.json')).definitions['component.health'].properties.points.minimum).toBe(0);
});

test('it carries the notices of what it bundles, the viewer and the demo scenes', async () => {
  const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['@stdlib/math-base-special-sin', 'bitecs', 'seedrandom', 'tweakpane'])
    expect(notices).toContain(`${name} ${devDependencies[name]}`);
  const { url, stop } = await serve([], join(installed, 'dist/cli.js'));
  const replies = await Promise.all(['main.js', 'scene?name=outpost'].map((path) => fetch(url + path))).finally(stop);
  expect(replies.map(({ status }) => status)).toEqual([200, 200]);
});

test('Dawn is not installed with it; rendering asks for it, and then frames a scene that has no camera', async () => {
  const block = { ...yard.entities[1], transform: { position: [500, 80, -300] } };
  project.write('far.json', { entities: [block, { sun: {} }] });
  const renderLine =
    'npx --no reprise render far.json --size 64x36 --set shadowResolution=128 --to 0.01 --out far%02d.png';
  expect(await shell(renderLine)).toMatchObject({ code: 2, stderr: expect.stringContaining('npm install webgpu') });
  // Our own copy saves unpacking 130 MB.
  writeForwardingPackage(project, 'webgpu', 'node_modules/webgpu/index.js');
  await succeed(renderLine);
  const share = redShare(decode(readFileSync(join(project.path, 'far00.png'))));
  expect(share).toBeGreaterThan(0.1);
  expect(share).toBeLessThan(0.5);
});
