export { createThreeEffects, type ThreeEffects, type ThreeEffectsOptions } from './effects.ts';
