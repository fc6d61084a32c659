export { createHeadlessRenderer, type HeadlessOptions } from './headless-renderer.ts';
export { encodePng, writePng } from './png.ts';
export { loadSceneFile } from './scene-file.ts';
