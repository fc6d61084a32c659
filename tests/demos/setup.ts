export { buildScenes as setup } from '../../tools/build/scenes.ts';
