// tools/build/codecs.ts makes these modules.

declare module 'codec:draco' {
  import type { DecoderModule } from 'draco3d';
  export const wasmBase64: string;
  export default function start(options: object): Promise<DecoderModule>;
}

declare module 'codec:basis' {
  interface Ktx2File {
    isValid(): boolean;
    startTranscoding(): number;
    getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
    /** After the target: the level, layer, face and format, and three settings for formats of fewer channels. */
    transcodeImage(target: Uint8Array, ...settings: number[]): number;
    close(): void;
    delete(): void;
  }
  export const wasmBase64: string;
  export default function start(
    options: object,
  ): Promise<{ initializeBasis(): void; KTX2File: new (bytes: Uint8Array) => Ktx2File }>;
}

declare module 'codec:jpeg' {
  export const wasmBase64: string;
  export default function start(
    options: object,
  ): Promise<{ decode(bytes: Uint8Array, followsExif: boolean): { data: Uint8ClampedArray } | null }>;
}

declare module 'codec:webp' {
  export const wasmBase64: string;
  export default function start(
    options: object,
  ): Promise<{ decode(bytes: Uint8Array): { data: Uint8ClampedArray } | null }>;
}

declare module 'codec:exr' {
  export { default } from 'parse-exr';
}
