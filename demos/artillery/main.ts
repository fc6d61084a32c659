import { math } from 'reprise';
import { createRenderer, type Renderer, waterQualities } from 'reprise/gpu';
import { element, showHud, write } from './hud.ts';
import { Hands } from './input.ts';
import { gunnerView } from './level.ts';
import { Match } from './match.ts';
import { createBattlefield } from './rules.ts';
import { sightedPoint } from './sight.ts';

/** Milliseconds of GPU time that a frame should take, and the bounds on its pixels. */
const [frameBudget, fewestPixels, mostPixels] = [14, 320 * 180, 1920 * 1080];

/** The pixels to draw from now on. It moves in large steps, since a new size costs new textures. */
function affordable({ diagnostics: { gpuTime } }: Renderer, pixels: number): number {
  if (gpuTime === 0) return pixels;
  const change = gpuTime > 1.3 * frameBudget ? 0.7 : gpuTime < 0.6 * frameBudget ? 1.4 : 1;
  return math.clamp(pixels * change, fewestPixels * 4, mostPixels);
}

async function play(): Promise<void> {
  const canvas = element<HTMLCanvasElement>('picture');
  const seed = new URLSearchParams(location.search).get('seed') ?? `${Date.now()}`;
  const [renderer, world] = await Promise.all([createRenderer({ canvas }), createBattlefield('../scenes/', seed)]);
  const { software } = renderer.diagnostics;
  if (software) renderer.configure({ shadowResolution: 512, marchSteps: 16, ...waterQualities.fast });
  const match = new Match(world);
  const hands = new Hands(canvas, element('rewind'));
  element('again').addEventListener('click', () => match.restart());

  let pixels = software ? fewestPixels : mostPixels;
  let last = await new Promise(requestAnimationFrame);
  for (let count = 1; ; count++) {
    const now = await new Promise(requestAnimationFrame);
    const elapsed = Math.min((now - last) / 1000, 0.1);
    last = now;
    const size = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const buttons = hands.read(elapsed);
    const aim = sightedPoint(world, gunnerView, size, [hands.sight[0] * size[0], hands.sight[1] * size[1]]);
    const frame = match.update(elapsed, { aim, ...buttons });
    if (count % 30 === 0 && !software) pixels = affordable(renderer, pixels);
    const scale = Math.min(Math.sqrt(pixels / (size[0] * size[1])), devicePixelRatio);
    const [width, height] = size.map((side) => Math.round(side * scale));
    if (width !== renderer.width || height !== renderer.height) renderer.resize(width, height);
    renderer.render(frame.snapshot, frame.camera);
    showHud(world, frame, hands.sight);
  }
}

play().catch((error: Error) => {
  delete document.body.dataset.mode;
  write('status', `The game cannot run: ${error.message}`);
});
