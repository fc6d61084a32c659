import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { codecModuleText, codecPattern } from './tools/build/codecs.ts';
import { importedText } from './tools/build/shaders/plugin.ts';

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** These tests use the package as built, so it is built once before them. */
const ofBuiltPackage = 'tests/tools/**/*.test.ts';

/** A test that replaces a module must be listed here, or the next file in its worker gets the replacement too. */
const mocking = ['tests/gpu/hosts/*.test.ts', 'tests/engine/replay/other-rules.test.ts'];

// The rest share their modules, and so one renderer in each worker: starting one takes seconds on a software driver.
const testProjects = [
  { name: 'source', include: ['tests/**/*.test.ts'], exclude: [ofBuiltPackage, ...mocking], isolate: false },
  { name: 'isolated', include: mocking },
  {
    name: 'package',
    include: [ofBuiltPackage],
    isolate: false,
    globalSetup: 'tests/tools/setup.ts',
    setupFiles: 'tests/tools/unstub.ts',
  },
].map((test) => ({ extends: true as const, test }));

/** Many tests read demos/scenes, and some need the types of the shaders. Both are built. */
const globalSetup = 'tests/setup.ts';

export default defineConfig(({ mode }) => ({
  plugins: [
    { name: 'shaders', load: (id) => (id.endsWith('.wesl') ? importedText(id) : undefined) },
    {
      name: 'codecs',
      resolveId: (id) => (codecPattern.test(id) ? `\0${id}` : undefined),
      load: (id) => (id.startsWith('\0codec:') ? codecModuleText(id.split(':')[1]) : undefined),
    },
  ],
  resolve: {
    alias: [
      { find: /^reprise$/, replacement: source('index.ts') },
      { find: /^reprise\/gpu$/, replacement: source('gpu/index.ts') },
      { find: /^reprise\/(three|babylon|playcanvas)$/, replacement: source('gpu/hosts/$1/index.ts') },
      { find: /^reprise\/net$/, replacement: source('net/index.ts') },
      { find: /^reprise\/testing$/, replacement: source('tools/testing/index.ts') },
      { find: /^reprise\/node$/, replacement: source('tools/node/index.ts') },
    ],
  },
  test:
    mode === 'validate'
      ? { globalSetup, include: ['tests/**/*.validate.ts'], testTimeout: 3_600_000, hookTimeout: 3_600_000 }
      : {
          globalSetup,
          projects: testProjects,
          maxWorkers: Math.min(availableParallelism(), 8),
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
}));
