export { writeHdr } from './hdr.ts';
export { createHeadlessAccelerator } from './headless-accelerator.ts';
export { createHeadlessRenderer, type HeadlessOptions } from './headless-renderer.ts';
export { encodePng, readPng, writePng } from './png.ts';
export { loadReplayFile, readReplayFile, recordReplayFile } from './replay-file.ts';
export { loadSceneFile } from './scene-file.ts';
