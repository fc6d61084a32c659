export { buildPackage as setup } from '../../tools/build/bundle.ts';
