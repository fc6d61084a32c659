import { existsSync } from 'node:fs';
import { runProgram, StepFailure } from './programs.ts';

/** Root on Debian gets the packages installed; others are told how. `elsewhere` says how to name a copy in another place. */
export function installMissing(missing: readonly string[], elsewhere: string): void {
  if (missing.length === 0) return;
  const needs = `The tests need ${missing.join(' and ')}.`;
  if (!existsSync('/etc/debian_version')) throw new StepFailure(`${needs} Install that; ${elsewhere}.`);
  const install = ['install', '--yes', '--no-install-recommends', ...missing];
  if (process.getuid?.() !== 0)
    throw new StepFailure(`${needs} Run:\n\n  sudo apt-get update && sudo apt-get ${install.join(' ')}\n`);
  console.error(`${needs} Installing…`);
  runProgram('apt-get', ['update', '--quiet']);
  runProgram('apt-get', [...install, '--quiet'], { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}
