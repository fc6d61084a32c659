import { type JSONDocument, PlatformIO } from '@gltf-transform/core';

export type ReadBeside = (uri: string) => Promise<Uint8Array>;
type Bytes = Uint8Array<ArrayBuffer>;

/** Gives the library the model's bytes under the empty name, and its other files through the world's reader. */
class ModelReader extends PlatformIO {
  constructor(
    private readonly bytes: Uint8Array,
    private readonly readBeside: ReadBeside,
  ) {
    super();
  }

  protected readURI(uri: string, type: 'view'): Promise<Bytes>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected async readURI(uri: string, type: 'view' | 'text'): Promise<Bytes | string> {
    const bytes = uri ? await this.readBeside(uri) : this.bytes;
    // The library reads whole words from the start of a file.
    return type === 'text'
      ? new TextDecoder().decode(bytes)
      : ((bytes.byteOffset % 4 ? bytes.slice() : bytes) as Bytes);
  }

  protected resolve(_folder: string, uri: string): string {
    return uri;
  }

  protected dirname(): string {
    return '';
  }
}

/** A binary glTF file states its length after its magic word and version. */
function checkGlbLength(bytes: Uint8Array): void {
  if (bytes.length < 12 || String.fromCharCode(...bytes.subarray(0, 4)) !== 'glTF') return;
  const stated = new DataView(bytes.buffer, bytes.byteOffset).getUint32(8, true);
  if (stated > bytes.length) throw new Error(`it is cut short: ${bytes.length} of its ${stated} bytes are there`);
}

/** The JSON of a .gltf or .glb file, and the bytes of all its buffers and images. */
export async function openContainer(bytes: Uint8Array, readBeside: ReadBeside): Promise<JSONDocument> {
  checkGlbLength(bytes);
  const file = await new ModelReader(bytes, readBeside).readAsJSON('').catch((error: Error) => {
    const isUnreadable = error instanceof SyntaxError || error instanceof RangeError;
    throw isUnreadable ? new Error(`it is not a glTF file (${error.message})`) : error;
  });
  const { asset } = file.json;
  if (!asset) throw new Error('it is not a glTF file');
  if (!/^2\.\d+$/.test(asset.version) || (asset.version !== '2.0' && (asset.minVersion ?? '2.0') !== '2.0'))
    throw new Error(`it is of glTF version ${asset.version}, and only 2.0 is read`);
  return file;
}
