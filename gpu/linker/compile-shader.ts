import { RepriseError, refuseValue } from '../../engine/error.ts';
import type { Shader } from '../core/device/shader.ts';

/**
 * Reads a game's own WGSL, for `computePipeline` and `renderPipeline`. It needs no `@group` or `@binding`, and may
 * import from Reprise's shaders, as in `import reprise::core::view::rayThrough;`. The linker is loaded on first use.
 */
export async function compileShader(label: string, code: string): Promise<Shader> {
  if (typeof label !== 'string' || !label) throw refuseValue(['label'], label, 'a name for the shader');
  if (typeof code !== 'string') throw refuseValue(['code'], code, 'the text of a shader');
  const { linkWithLibrary } = await import('./library.ts');
  try {
    return { ...(await linkWithLibrary(code)), label };
  } catch (cause) {
    throw new RepriseError(`the shader "${label}" cannot be read: ${(cause as Error).message}`, { cause });
  }
}
