import { type CompiledEffect, filesNamedBy, type NamedFile } from '../../components/effects/compile.ts';
import type { EffectFile, EffectFiles } from '../../components/effects/definition.ts';
import { effectLimits } from '../../components/effects/limits.ts';
import { triangleCount } from '../../components/effects/meshes.ts';
import type { Reading } from '../../engine/assets/asset.ts';
import type { BesideFile } from '../../engine/assets/read.ts';
import { RepriseError, showPath, showValue } from '../../engine/error.ts';
import { loadFileHash } from '../../engine/hash.ts';
import { modelType } from '../gltf/model-type.ts';

type Read = (uri: string) => Promise<Uint8Array>;

/** A path as people write it, with either slash and with `%`, `#` and `?` as parts of a name. */
const uriOf = (src: string): string => src.replaceAll('\\', '/').replace(/[%#?]/g, encodeURIComponent);

async function decode({ src, holds }: NamedFile, read: Read, reading: Reading): Promise<Omit<EffectFile, 'sources'>> {
  const uri = uriOf(src);
  const bytes = await read(uri);
  if (holds === 'text') return { text: new TextDecoder().decode(bytes) };
  if (holds === 'levels') return { levels: await (await import('./texture.ts')).readTexture(bytes) };
  const folder = uri.slice(0, uri.lastIndexOf('/') + 1);
  const { geometries, materials, parts } = await (await import('../gltf/read.ts')).readGltf(
    bytes,
    (other) => read(folder + other),
    { ...reading, edition: modelType.edition ?? 1 },
  );
  const model = { geometries, materials, parts };
  const triangles = triangleCount(src, { [src]: { sources: {}, model } });
  if (triangles === 0 || triangles > effectLimits.triangles)
    throw new Error(`it has ${triangles} triangles; an effect's mesh must have from 1 to ${effectLimits.triangles}`);
  return { model };
}

/** Reads and decodes each file that an effect names, once. */
export async function readNamedFiles(effect: CompiledEffect, readBeside: Read, reading: Reading): Promise<EffectFiles> {
  const hashFile = await loadFileHash();
  const files = new Map<string, EffectFile>();
  const known = new Map<string, BesideFile>();
  for (const named of filesNamedBy(effect)) {
    const { src, holds, path } = named;
    if (files.get(src)?.[holds] !== undefined) continue;
    const sources = new Map<string, BesideFile>();
    const read: Read = async (uri) => {
      const bytes = known.get(uri)?.bytes ?? (await readBeside(uri));
      const file = known.get(uri) ?? { bytes, hash: hashFile(uri, bytes) };
      for (const record of [known, sources]) record.set(uri, file);
      return bytes;
    };
    try {
      files.set(src, { ...(await decode(named, read, reading)), sources: Object.fromEntries(sources) });
    } catch (cause) {
      throw new RepriseError(
        `${showPath(path)} is ${showValue(src)}, which cannot be read: ${(cause as Error).message}`,
        { path, cause },
      );
    }
  }
  return Object.fromEntries(files);
}
