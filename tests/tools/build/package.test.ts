import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { decode } from 'fast-png';
import { loadScene } from 'reprise';
import { beforeAll, expect, test } from 'vitest';
import { execute, redShare, serve, writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';

const project = temporaryFolder();
const installed = join(project.path, 'node_modules/reprise');
const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const shell = (line, cwd = project.path) => execute(line, [], { shell: true, cwd });
const renderLine = 'npx --no reprise render yard.json --size 64x36 --set shadowResolution=128 --out yard.png';

async function succeed(line, cwd = project.path) {
  const { code, stdout, stderr } = await shell(line, cwd);
  expect(code, stdout + stderr).toBe(0);
  return stdout.trim();
}

beforeAll(async () => {
  project.write('package.json', { name: 'game', private: true, type: 'module' });
  project.write('yard.json', yard);
  const tarball = await succeed(`npm pack --ignore-scripts --silent --pack-destination "${project.path}"`, '.');
  await succeed(`npm install --prefer-offline ./${tarball}`);
});

test('its types check, and refuse a wrong field', async () => {
  project.write(
    'game.ts',
    `import { createWorld, math } from 'reprise';
    import { createRenderer } from 'reprise/gpu';
    import { createHeadlessRenderer } from 'reprise/node';
    import { matchers, type RepriseMatchers, syncTest } from 'reprise/testing';
    const world = await createWorld();
    (await syncTest(world, { between: (same) => same.spawn({ fire: {} }) }))?.tick.toFixed();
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

test('it bundles for a browser with no plugin, and glTF and Rapier load only when wanted', async () => {
  const { metafile, outputFiles, warnings } = await build({
    entryPoints: [project.write('page.js', "export * from 'reprise'; export * from 'reprise/gpu';")],
    absWorkingDir: project.path,
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir: 'site',
    write: false,
    metafile: true,
  });
  const loadedWith = (path) => [
    path,
    ...metafile.outputs[path].imports
      .filter(({ kind }) => kind === 'import-statement')
      .flatMap((next) => loadedWith(next.path)),
  ];
  const eager = loadedWith('site/page.js').map((path) => join(project.path, path));
  expect(warnings).toEqual([]);
  for (const sign of ['KHR_mesh_quantization', 'rawphysicspipeline']) {
    const holders = outputFiles.filter(({ text }) => text.includes(sign));
    expect(holders.map(({ path }) => eager.includes(path))).toEqual([false]);
  }
});

test('it carries the notices of what it bundles, the viewer and the demo scenes', async () => {
  const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['@stdlib/math-base-special-sin', 'bitecs', 'seedrandom', 'tweakpane'])
    expect(notices).toContain(`${name} ${devDependencies[name]}`);
  const { url, stop } = await serve([], join(installed, 'dist/cli.js'));
  const replies = await Promise.all(['main.js', 'scene?name=outpost'].map((path) => fetch(url + path))).finally(stop);
  expect(replies.map(({ status }) => status)).toEqual([200, 200]);
});

test('Dawn is not installed with it; rendering asks for it, and then draws', async () => {
  expect(await shell(renderLine)).toMatchObject({ code: 2, stderr: expect.stringContaining('npm install webgpu') });
  await succeed(`npm install --prefer-offline webgpu@${devDependencies.webgpu}`);
  await succeed(renderLine);
  expect(redShare(decode(readFileSync(join(project.path, 'yard.png'))))).toBeGreaterThan(0.003);
});
