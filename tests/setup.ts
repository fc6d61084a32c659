import { buildScenes } from '../tools/build/scenes.ts';
import { buildShaderTypes } from '../tools/build/shaders/declarations.ts';

export async function setup(): Promise<void> {
  await buildScenes();
  await buildShaderTypes();
}
