import { expect } from 'vitest';
import { reprise } from '../fixtures.ts';

/** Options that make `render` quick in software. */
export const small = '--size 64x36 --set shadowResolution=128';

/** Runs lines of `reprise` in a folder. `json` gives what one prints, and requires its exit code. */
export function commandLineIn(folder) {
  const run = (line, env = {}) => reprise(line.split(' '), { cwd: folder.path, env: { ...process.env, ...env } });
  async function json(line, expectedCode = 0) {
    const { code, stdout, stderr } = await run(`${line} --json`);
    expect(code, stdout + stderr).toBe(expectedCode);
    return JSON.parse(stdout);
  }
  return { run, json };
}
