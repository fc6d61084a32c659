import { createRenderer, type Renderer, type RendererOptions } from 'reprise/gpu';
import { openDawn } from './dawn.ts';

export type HeadlessOptions = Omit<RendererOptions, 'canvas' | 'device' | 'gpu'>;

/** A renderer with no window, on a GPU or a software driver. Take its pictures with `capture`. */
export async function createHeadlessRenderer(options: HeadlessOptions = {}): Promise<Renderer> {
  const gpu = await openDawn();
  const renderer = await createRenderer({ ...options, gpu });
  // Dawn crashes the process if its instance is collected before a device made from it.
  Object.defineProperty(renderer.device, Symbol('instance'), { value: gpu });
  return renderer;
}
