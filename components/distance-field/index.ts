export { bakeObjectSdf, type TriangleMesh } from './bake.ts';
export { type BakedModel, bakeModel } from './bake-model.ts';
export { type DistanceField, sampleSdf } from './field.ts';
