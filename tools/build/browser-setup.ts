import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChromiums } from '../node/chromium.ts';
import { runProgram, StepFailure } from './programs.ts';

function lacksVulkanLoader(): boolean {
  if (process.platform !== 'linux') return false;
  const { stdout } = spawnSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' });
  return Boolean(stdout) && !stdout.includes('libvulkan.so.1');
}

/** The tests need Chromium, as a browser and for its SwiftShader. Root on Debian gets it installed; others are told how. */
export function ensureBrowser(): void {
  const lacksChromium = findChromiums().length === 0;
  if (lacksChromium && process.env.CHROME_PATH)
    throw new StepFailure(`CHROME_PATH is ${process.env.CHROME_PATH}, which does not exist`);
  const missing = [...(lacksChromium ? ['chromium'] : []), ...(lacksVulkanLoader() ? ['libvulkan1'] : [])];
  if (missing.length === 0) return;
  const needs = `The tests need ${missing.join(' and ')}.`;
  if (!existsSync('/etc/debian_version'))
    throw new StepFailure(`${needs} Install that; CHROME_PATH may name a Chromium or Chrome that is not on the PATH.`);
  const install = ['install', '--yes', '--no-install-recommends', ...missing];
  if (process.getuid?.() !== 0)
    throw new StepFailure(`${needs} Run:\n\n  sudo apt-get update && sudo apt-get ${install.join(' ')}\n`);
  console.error(`${needs} Installing…`);
  runProgram('apt-get', ['update', '--quiet']);
  runProgram('apt-get', [...install, '--quiet'], { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}
