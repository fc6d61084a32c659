import { type Path, RepriseError, showPath } from '../../engine/error.ts';
import type { EffectFiles } from './definition.ts';

/** The functions that a layer's WGSL may give. */
export const shaderHooks = ['particle', 'shade'] as const;
export type ShaderHook = (typeof shaderHooks)[number];

export const isShaderPath = (wgsl: string | undefined): boolean => /^[^{}\n]+\.wgsl$/i.test(wgsl ?? '');

/** A layer's WGSL, without its comments. Its lines keep their numbers. */
export function shaderText(wgsl: string, named: EffectFiles): string {
  return (isShaderPath(wgsl) ? (named[wgsl].text as string) : wgsl).replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, (comment) =>
    comment.replace(/[^\n]/g, ''),
  );
}

export const givesHook = (code: string, hook: ShaderHook): boolean => new RegExp(`\\bfn\\s+${hook}\\s*\\(`).test(code);

/** Only a device can compile it. This refuses what would have no effect, or would reach outside the layer. */
export function checkShader(wgsl: string, named: EffectFiles, path: Path): void {
  const code = shaderText(wgsl, named);
  const refuse = (message: string): RepriseError => new RepriseError(`${showPath(path)} ${message}`, { path });
  if (!shaderHooks.some((hook) => givesHook(code, hook)))
    throw refuse('would have no effect: it needs "fn particle" or "fn shade"');
  if (
    /@\s*(group|binding|compute|vertex|fragment)\b|\bvar\s*<\s*(uniform|storage|workgroup)|^\s*(import|override|enable)\s/m.test(
      code,
    )
  )
    throw refuse('may hold only functions, structs and constants: no binding, entry point, import or override');
}
