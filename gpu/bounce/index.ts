export type { BakedLight } from './baked.ts';
