export { createPlayCanvasEffects, type PlayCanvasEffects, type PlayCanvasEffectsOptions } from './effects.ts';
