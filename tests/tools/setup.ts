import { buildPackage } from '../../tools/build/bundle.ts';

export const setup = () => buildPackage();
