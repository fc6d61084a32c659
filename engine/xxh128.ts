import { createXXHash128, type IHasher } from 'hash-wasm';

/** One for all worlds, since each instance reserves a WebAssembly memory. It keeps nothing from one digest to the next. */
export const xxh128: Promise<IHasher> = createXXHash128();
