import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

const programs = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

/** The Chromium or Chrome that `CHROME_PATH` names, or else those on the `PATH`. */
export function findChromiums({ CHROME_PATH, PATH = '' } = process.env): string[] {
  const candidates = CHROME_PATH
    ? [CHROME_PATH]
    : programs.flatMap((program) => PATH.split(delimiter).map((folder) => join(folder, program)));
  return candidates.filter((path) => existsSync(path));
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
