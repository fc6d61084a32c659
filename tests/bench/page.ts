import { loadSceneText } from 'reprise';
import type { Picture } from 'reprise/gpu';
import { requestDevice } from '../../gpu/core/device/request.ts';
import { defaults, readOptions } from './bench.ts';
import { runBench } from './groups.ts';
import { formatRow, heading } from './rows.ts';

const form = document.querySelector('form') as HTMLFormElement;
const controls = document.querySelector('fieldset') as HTMLFieldSetElement;
const [status, rows, pictures] = ['status', 'rows', 'pictures'].map((id) => document.getElementById(id) as HTMLElement);
const scenes = new URL('../scenes/', location.href).href;

async function save(name: string, { width, height, data }: Picture<Uint8Array>): Promise<void> {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(data), width), 0, 0);
  const href = URL.createObjectURL(await canvas.convertToBlob());
  const link = Object.assign(document.createElement('a'), { href, download: `${name}.png` });
  link.append(Object.assign(new Image(), { src: href, alt: '' }), name);
  pictures.append(link);
}

async function run(asked: FormData): Promise<void> {
  rows.textContent = `${heading}\n`;
  pictures.replaceChildren();
  await runBench({
    ...readOptions(Object.fromEntries(asked) as typeof defaults),
    passes: asked.has('passes'),
    openDevice: () => requestDevice(),
    async loadDemo(name, options) {
      const file = `${name}.json`;
      return loadSceneText({ file, text: await (await fetch(scenes + file)).text() }, { ...options, base: scenes });
    },
    // Only Chromium tells, and it counts what has not been collected yet.
    heap: async () =>
      ((performance as { memory?: { usedJSHeapSize: number } }).memory?.usedJSHeapSize ?? NaN) / 2 ** 20,
    print: (row) => rows.append(`${formatRow(row)}\n`),
    save,
  });
}

for (const [name, value] of Object.entries(defaults)) form[name].value = value;
form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const asked = new FormData(form);
  controls.disabled = true;
  status.textContent = 'Running. The page stands still during the workloads for the CPU.';
  status.textContent = await run(asked).then(
    () => 'Done.',
    (error) => `Stopped: ${error.message}`,
  );
  controls.disabled = false;
});
