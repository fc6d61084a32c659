export * as quat from './quat.ts';
export * from './scalar.ts';
export * as vec3 from './vec3.ts';
