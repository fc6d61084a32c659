import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A step that failed and has said why, or whose message says it. */
export class StepFailure extends Error {
  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message);
  }
}

export function runProgram(program: string, parameters: readonly string[], options: SpawnSyncOptions = {}): void {
  const { status, signal, error } = spawnSync(program, parameters, { stdio: 'inherit', ...options });
  if (status !== 0)
    throw new StepFailure(error?.message ?? (signal ? `${program} ended on ${signal}` : ''), status ?? 1);
}

export function runScript(file: string, parameters: readonly string[], options?: SpawnSyncOptions): void {
  runProgram(process.execPath, ['--enable-source-maps', file, ...parameters], options);
}

const toolPackages = { biome: '@biomejs/biome', tsc: 'typescript', vitest: 'vitest' };

/** Runs a development tool with no shell between, so that its arguments stay as they are on every system. */
export function runTool(tool: keyof typeof toolPackages, parameters: string[], options?: SpawnSyncOptions): void {
  const folder = join('node_modules', toolPackages[tool]);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  runProgram(process.execPath, [join(folder, bin[tool]), ...parameters], options);
}
