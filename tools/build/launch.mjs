// Every npm script starts here. It is plain JavaScript because a fresh clone has nothing yet that reads TypeScript.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && readJson(manifest).version === version;
}

const { dependencies, devDependencies } = readJson('package.json');
if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  console.error('Installing packages…');
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts', { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const { build } = await import('esbuild');
const outfile = `build/tasks-${process.pid}.mjs`;
await build({
  entryPoints: ['tools/build/tasks.ts'],
  outfile,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});
const { runTask } = await import(pathToFileURL(outfile).href).finally(() => rm(outfile));
await runTask(process.argv[2], process.argv.slice(3));
