import { createSHA256, type IHasher } from 'hash-wasm';

/** One for all files, since each instance reserves a WebAssembly memory. It keeps nothing from one hash to the next. */
export const sha256: Promise<IHasher> = createSHA256();
