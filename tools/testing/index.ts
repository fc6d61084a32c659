export { type Desync, diffStates } from './desync.ts';
export { checkGolden, type GoldenOptions } from './golden.ts';
export { matchers, type PictureTolerance, type RepriseMatchers } from './matchers.ts';
export { type Comparison, compareRuns, type Run } from './parting.ts';
export { comparePictures, type PictureComparison } from './pictures.ts';
export { type SyncOptions, syncTest, type VerifyOptions, verifyReplay } from './sync-test.ts';
