export { type BabylonEffects, type BabylonEffectsOptions, createBabylonEffects } from './effects.ts';
