/** The largest texture that every WebGPU device takes. */
export const largestTexture = 8192;

export interface ImageSize {
  readonly width: number;
  readonly height: number;
}

export function checkImageSize({ width, height }: ImageSize, largest = largestTexture): void {
  if (!(width > 0 && height > 0)) throw new Error(`the image is ${width} × ${height}, so it has no pixels`);
  if (width > largest || height > largest)
    throw new Error(`the image is ${width} × ${height}; at most ${largest} a side is allowed`);
}

export const damaged = (detail?: string): Error =>
  new Error(`it is damaged or cut short${detail ? ` (${detail})` : ''}`);

/** Runs a library's decoder, whose own messages speak of its insides. */
export function decoded<Result>(decode: () => Result): Result {
  try {
    return decode();
  } catch (cause) {
    throw damaged((cause as Error).message);
  }
}
