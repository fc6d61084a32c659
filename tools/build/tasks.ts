import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { ensureBrowser } from './browser-setup.ts';
import { buildPackage } from './bundle.ts';
import { readSources, structureFaults } from './lint/structure.ts';
import { runScript, runTool, StepFailure } from './programs.ts';
import { ensureRedis } from './redis-setup.ts';
import { buildScenes } from './scenes.ts';
import { buildScript } from './script.ts';
import { buildShaderTypes } from './shaders/declarations.ts';
import { buildSite, serveFolder, siteFolder } from './site.ts';

type Task = (parameters: string[]) => void | Promise<void>;

/** npm runs scripts in the package's folder; paths that the user typed are from this one. */
const userFolder = process.env.INIT_CWD ?? '.';

async function lint(): Promise<void> {
  runTool('biome', ['check', '--error-on-warnings']);
  const faults = structureFaults(readSources());
  if (faults.length) throw new StepFailure(faults.join('\n'));
  await buildShaderTypes();
  runTool('tsc', []);
}

function script(entry: string, bundle: string): Task {
  return async (parameters) => {
    await buildScenes();
    // If Babylon.js's list of side effects is heeded, its modules are started out of order.
    await buildScript(entry, bundle, { ignoreAnnotations: true });
    runScript(bundle, parameters);
  };
}

async function serveSite(name: string, path: string): Promise<void> {
  await buildSite();
  const { url } = await serveFolder(siteFolder);
  console.log(`${name} is at ${url}${path}\nThe other demos are at ${url}\nCtrl+C stops it.`);
}

const tasks: Readonly<Record<string, Task>> = {
  build: () => buildPackage(),
  lint,
  bench: (parameters) =>
    parameters.includes('--page')
      ? serveSite('The benchmark', 'bench/')
      : script('tests/bench/main.ts', 'build/bench.mjs')(parameters),
  game: () => serveSite('The game', 'artillery/'),
  fort: () => serveSite('The game of forts', 'fort/'),
  gallery: script('demos/gallery.ts', 'build/gallery.mjs'),

  async start(parameters) {
    await buildPackage({ withTypes: false });
    runScript(resolve('dist/cli.js'), ['view', ...parameters], { cwd: userFolder });
  },

  async site() {
    await buildSite();
    console.log(`The site is in ${siteFolder}`);
  },

  api: () => runTool('vitest', ['run', 'tests/tools/build/api', '--update']),

  pin(parameters) {
    const pins = parameters.includes('--release') ? 'release' : 'current';
    runTool('vitest', ['run', 'tests/pins'], { env: { ...process.env, REPRISE_PIN: pins } });
  },

  async test(filters) {
    ensureBrowser();
    if (filters.length === 0) await lint();
    runTool('vitest', ['run', ...filters]);
  },

  validate([folder = process.env.REPRISE_DATA, ...filters]) {
    if (!folder) throw new StepFailure('Name the folder of reference data: npm run validate -- DATA_FOLDER', 2);
    const data = resolve(userFolder, folder);
    if (!existsSync(data)) throw new StepFailure(`There is no folder of reference data at ${data}`, 2);
    ensureBrowser();
    ensureRedis();
    runTool('vitest', ['run', '--mode', 'validate', ...filters], { env: { ...process.env, REPRISE_DATA: data } });
  },
};

export async function runTask(name: string, parameters: string[]): Promise<void> {
  try {
    await tasks[name](parameters);
  } catch (error) {
    // esbuild has already printed the `errors` of a failed build.
    if (!(error instanceof StepFailure || 'errors' in (error as Error))) throw error;
    if (error instanceof StepFailure && error.message) console.error(error.message);
    process.exitCode = error instanceof StepFailure ? error.exitCode : 1;
  }
}
