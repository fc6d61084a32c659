// All that only a world with physics runs. It is one file of the package, beside Rapier's.
export * from './ballistics/harm.ts';
export * from './ballistics/penetration.ts';
export * from './blast/strike.ts';
export { createPhysics } from './bodies/physics.ts';
export * from './breaking/strain.ts';
export * from './breaking/subject.ts';
export * from './flow/placed-floats.ts';
export * from './water/flotation.ts';
