import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { PackedView } from './accessors.ts';

const modes = ['ATTRIBUTES', 'TRIANGLES', 'INDICES'];
/** The strides that each filter works on. The decoder takes these on trust. */
const filterStrides: Readonly<Record<string, readonly number[] | undefined>> = {
  NONE: undefined,
  EXPONENTIAL: undefined,
  OCTAHEDRAL: [4, 8],
  COLOR: [4, 8],
  QUATERNION: [8],
};

function isValid({ mode, filter = 'NONE', byteStride, count }: PackedView): boolean {
  if (!modes.includes(mode) || !Object.hasOwn(filterStrides, filter)) return false;
  if (mode !== 'ATTRIBUTES')
    return filter === 'NONE' && [2, 4].includes(byteStride) && (mode === 'INDICES' || count % 3 === 0);
  return (
    byteStride > 0 && byteStride <= 256 && byteStride % 4 === 0 && (filterStrides[filter]?.includes(byteStride) ?? true)
  );
}

export async function startMeshopt(): Promise<(view: PackedView, bytes: Uint8Array) => Uint8Array> {
  await MeshoptDecoder.ready;
  return (view, bytes) => {
    const { count, byteStride, mode, filter } = view;
    if (!isValid(view))
      throw new Error(
        `a meshopt buffer has a mode, filter and stride that do not go together (${mode}, ${filter}, ${byteStride})`,
      );
    const unpacked = new Uint8Array(count * byteStride);
    try {
      MeshoptDecoder.decodeGltfBuffer(unpacked, count, byteStride, bytes, mode, filter);
    } catch {
      throw new Error('a meshopt buffer is damaged or cut short');
    }
    return unpacked;
  };
}
