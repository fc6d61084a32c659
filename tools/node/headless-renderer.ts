import { createRenderer, type Renderer, type RendererOptions } from 'reprise/gpu';
import { keepWith, openDawn } from './dawn.ts';

export type HeadlessOptions = Omit<RendererOptions, 'canvas' | 'device' | 'gpu'>;

/** A renderer with no window, on a GPU or a software driver. Take its pictures with `capture`. */
export async function createHeadlessRenderer(options: HeadlessOptions = {}): Promise<Renderer> {
  const gpu = await openDawn();
  const renderer = await createRenderer({ ...options, gpu });
  keepWith(renderer.device, gpu);
  return renderer;
}
