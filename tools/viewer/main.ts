import { createRenderer, type Renderer } from 'reprise/gpu';
import { element, setOptions, showFailure, showHint, showMessage } from './page.ts';
import { fetchSceneNames } from './scenes.ts';
import { Viewer } from './viewer.ts';

const noWebGpuAdvice = `The viewer draws with WebGPU. Try a current Chrome, Edge, Firefox or Safari, with hardware acceleration on. On Linux, Chrome may need chrome://flags/#enable-unsafe-webgpu.

The command "reprise render" draws pictures with no browser and no GPU.`;

async function startRenderer(canvas: HTMLCanvasElement): Promise<Renderer | undefined> {
  if (!(await navigator.gpu?.requestAdapter())) {
    showMessage('This browser has no WebGPU', noWebGpuAdvice);
    return undefined;
  }
  showMessage('Starting', 'Building the shaders');
  const renderer = await createRenderer({ canvas });
  renderer.device.lost.then(({ message }) =>
    showMessage('The GPU was lost', `${message}\n\nReload the page to go on.`),
  );
  return renderer;
}

async function start(): Promise<void> {
  const [canvas, picker] = [element<HTMLCanvasElement>('picture'), element<HTMLSelectElement>('scene')];
  const names = await fetchSceneNames();
  setOptions(
    picker,
    names.map((name) => [name, name]),
  );
  const asked = new URLSearchParams(location.search).get('scene');
  if (asked && names.includes(asked)) picker.value = asked;

  const renderer = await startRenderer(canvas);
  if (!renderer) return;
  const viewer = new Viewer(renderer, canvas);
  const open = (): Promise<void> => {
    document.title = `${picker.value} · Reprise`;
    return viewer.open(picker.value);
  };
  picker.addEventListener('change', () => {
    history.replaceState(null, '', `?${new URLSearchParams({ scene: picker.value })}`);
    open();
  });
  await open();
  showHint(
    renderer.diagnostics.software
      ? 'This browser draws without a GPU, so the picture is coarse and slow.'
      : 'Click to set off a charge. Drag to look around. Drag the timeline to rewind.',
  );
}

start().catch((error) => showFailure('The viewer did not start', error));
