import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram, type ProgramPlaces } from './find-program.ts';

const places: ProgramPlaces = {
  variable: 'CHROME_PATH',
  onPath: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'],
  macOS: ['Chromium', 'Google Chrome', 'Microsoft Edge'].map((name) => `${name}.app/Contents/MacOS/${name}`),
  windows: [
    'Chromium/Application/chrome.exe',
    'Google/Chrome/Application/chrome.exe',
    'Microsoft/Edge/Application/msedge.exe',
  ],
};

/** The browser that `CHROME_PATH` names, or else each Chromium, Chrome and Edge in the usual places. */
export function findChromiums(environment = process.env): string[] {
  return findProgram(places, environment);
}

/** The manifest of the software Vulkan driver that Chromium carries. */
export function findSwiftShader(environment = process.env): string | undefined {
  return findChromiums(environment)
    .map((program) => dirname(realpathSync(program)))
    .flatMap((folder) => [
      folder,
      // Distributions put a launcher script in bin/, and the browser in one of these.
      ...['lib', 'lib64'].flatMap((lib) =>
        ['chromium', 'chromium-browser'].map((name) => join(folder, '..', lib, name)),
      ),
    ])
    .map((folder) => join(folder, 'vk_swiftshader_icd.json'))
    .find((manifest) => existsSync(manifest));
}
