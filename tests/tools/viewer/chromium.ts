import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { findChromiums } from '../../../tools/node/chromium.ts';

const softwareGpu = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

export const launchChromium = () => chromium.launch({ executablePath: findChromiums()[0], args: softwareGpu });

export const until = (read) => expect.poll(read, { timeout: 150_000, interval: 100 });

/** Types a value, enters it and leaves its field. */
export async function enter(input, text) {
  await input.fill(text);
  await input.press('Enter');
  await input.blur();
}

/** Answers the list that is showing with the first option that has these words. */
export async function choose(page, words) {
  await page.fill('#chooser[open] #choice-search', words);
  await page.keyboard.press('Enter');
}
