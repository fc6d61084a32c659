import source from '../../exchange/veiled.wgsl?raw';

/** The WGSL function `veiled(veil, position, color, cover)`, for the fragment shaders of transparent materials. */
export const veilShader: string = /* @__PURE__ */ source.replace(/^ *\/\/.*\n/gm, '');

/** The width and height of a veil that has room for 512 × 512 cells. It takes 48 MiB. */
export const veilSize: { readonly width: number; readonly height: number } = { width: 2048, height: 1537 };
