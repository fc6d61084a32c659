import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { compileShader } from './tools/build/shaders.ts';

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  plugins: [
    { name: 'shaders', load: async (id) => (id.endsWith('.wesl') ? (await compileShader(id)).module : undefined) },
  ],
  resolve: {
    alias: [
      { find: /^reprise$/, replacement: source('index.ts') },
      { find: /^reprise\/gpu$/, replacement: source('gpu/index.ts') },
      { find: /^reprise\/node$/, replacement: source('tools/node/index.ts') },
    ],
  },
  test: { include: ['tests/**/*.test.ts'], testTimeout: 180_000, hookTimeout: 180_000 },
});
