import { spawnSync } from 'node:child_process';
import { findChromiums } from '../node/chromium.ts';
import { findProgram, type ProgramPlaces } from '../node/find-program.ts';
import { installMissing } from './debian-packages.ts';
import { StepFailure } from './programs.ts';

function lacksVulkanLoader(): boolean {
  if (process.platform !== 'linux') return false;
  const { stdout } = spawnSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' });
  return Boolean(stdout) && !stdout.includes('libvulkan.so.1');
}

const firefoxPlaces: ProgramPlaces = {
  variable: 'FIREFOX_PATH',
  onPath: ['firefox-esr', 'firefox', 'firefox.exe'],
  macOS: ['Firefox.app/Contents/MacOS/firefox'],
  windows: ['Mozilla Firefox/firefox.exe'],
};

/** The Firefox that `FIREFOX_PATH` names, or else the first in the usual places. */
export function findFirefox(environment = process.env): string | undefined {
  return findProgram(firefoxPlaces, environment)[0];
}

/**
 * The tests need Chromium, as a browser and for its SwiftShader, Firefox, as another JavaScript engine, and ffmpeg
 * for video.
 */
export function ensureBrowser(): void {
  const browsers = [
    { name: 'chromium', variable: 'CHROME_PATH', found: findChromiums()[0] },
    { name: 'firefox-esr', variable: 'FIREFOX_PATH', found: findFirefox() },
  ].filter(({ found }) => !found);
  for (const { variable } of browsers)
    if (process.env[variable]) throw new StepFailure(`${variable} is ${process.env[variable]}, which does not exist`);
  const missing = [
    ...browsers.map(({ name }) => name),
    ...(lacksVulkanLoader() ? ['libvulkan1'] : []),
    ...(spawnSync('ffmpeg', ['-version']).error ? ['ffmpeg'] : []),
  ];
  installMissing(missing, 'CHROME_PATH and FIREFOX_PATH may name browsers that are installed elsewhere');
}
