import { commandsOf } from './commands.ts';
import { Display, openRenderer } from './display.ts';
import { watchDrops } from './dropping.ts';
import { installCommands } from './keyboard.ts';
import { readLink } from './link.ts';
import { element, releaseFocusAfterClicks, showFailure, showHint, showMessage } from './page.ts';
import { ScenePicker } from './panels/scene-picker.ts';
import { buildSettingsPanel } from './panels/settings-panel.ts';
import { PictureSettings } from './picture-settings.ts';
import { askBeforeLeaving } from './unsaved-changes.ts';
import { Viewer } from './viewer.ts';

const noWebGpuAdvice = `The viewer draws with WebGPU. Try a current Chrome, Edge, Firefox or Safari, with hardware acceleration on. On Linux, Chrome may need chrome://flags/#enable-unsafe-webgpu.

The command "reprise render" draws pictures with no browser and no GPU.`;

async function start(): Promise<void> {
  if (!(await navigator.gpu?.requestAdapter())) return showMessage('This browser has no WebGPU', noWebGpuAdvice);
  showMessage('Starting', 'Building the shaders');
  const canvas = element<HTMLCanvasElement>('picture');
  const display = new Display(await openRenderer(canvas), canvas);
  const picker = new ScenePicker((source, isReload) => (isReload ? viewer.reload(source) : viewer.open(source)));
  const link = readLink(location.search);
  const settings = new PictureSettings(display);
  const faults = [...link.ignored.map((part) => `${part}: it makes no sense`), ...settings.restore(link)];
  const viewer: Viewer = new Viewer(settings, canvas, picker);
  buildSettingsPanel(settings);
  installCommands(commandsOf(viewer), () => viewer.typing.isTyping);
  askBeforeLeaving(() => viewer.hasUnsavedChanges);
  releaseFocusAfterClicks();
  watchDrops((files, event) => viewer.takeFiles(files, event));
  document.body.classList.add('started');

  const names = await picker.start();
  const source = { name: link.scene ?? names[0] };
  if (source.name === undefined) return showMessage('Nothing is open', 'Drop a scene, a replay or a glTF model here.');
  if (!names.includes(source.name))
    return showMessage('The server has no such scene', `The link names ${source.name}. Choose another from the list.`);
  if (display.renderer.diagnostics.software)
    showHint('This browser draws without a GPU, so the picture is coarse and slow.');
  else showHint('Click to set off a charge. Drag to look around. Drag the timeline to rewind. N adds things.');
  await viewer.open(source, link, faults);
}

start().catch((error) => showFailure('The viewer did not start', error));
