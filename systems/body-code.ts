// All that only a world with physics runs. It is one file of the package, beside Rapier's.
export { harm } from './ballistics/harm.ts';
export { passageOf, substanceOf } from './ballistics/penetration.ts';
export { strike } from './blast/strike.ts';
export { createPhysics } from './bodies/physics.ts';
export { strain } from './breaking/strain.ts';
export { settleBreakable } from './breaking/subject.ts';
export { placeFloats } from './flow/placed-floats.ts';
export { bodySamples, float } from './water/flotation.ts';
