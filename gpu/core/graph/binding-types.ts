// What may be given for each kind of resource in a shader. The types that the build generates are made of these.
// For anything that is only read, `null` stands for zeros.
import type { BufferRange } from '../device/resources.ts';
import type { TransientBuffer, TransientLayer, TransientTexture } from './transient.ts';

/** To TypeScript a view is anything with a label, so without this a transient of any format would pass for one. */
type DeviceView = GPUTextureView & { readonly isWritten?: never };

type Texture<Format extends GPUTextureFormat> = TransientTexture<Format> | TransientLayer<Format> | DeviceView;

interface FormatsBySample {
  u32: Extract<GPUTextureFormat, `${string}uint`>;
  i32: Extract<GPUTextureFormat, `${string}sint`>;
  f32: Exclude<GPUTextureFormat, `${string}int`>;
  depth: Extract<GPUTextureFormat, `depth${string}`>;
}

export type SampledTexture<Sample extends keyof FormatsBySample> = Texture<FormatsBySample[Sample]> | null;
export type StorageTexture<Format extends GPUTextureFormat> = Texture<Format>;
export type WrittenBuffer = TransientBuffer | GPUBuffer;
/** A buffer, or the values to upload into one for this frame. */
export type ReadBuffer<Values> = Values | WrittenBuffer | BufferRange | null;
