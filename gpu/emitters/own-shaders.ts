import { givesHook, type ShaderHook, shaderHooks } from '../../components/effects/shader.ts';
import { RepriseError, showValue } from '../../engine/error.ts';
import { layDry, layWet } from '../composite/passes.ts';
import type { Pipeline } from '../core/device/pipelines.ts';
import type { Host } from '../core/graph/feature.ts';
import { fill } from '../exchange/transparent.ts';
import hookShader from '../particles/hooks.wesl';
import { adjust, drawMirror } from '../particles/passes.ts';

/** The structs of hooks.wesl, by the names that a layer knows them by. */
const givenNames: Readonly<Record<string, string>> = { Particle: 'OwnParticle', Pixel: 'OwnPixel' };

/** Gives all that a text declares a name of its own, so that it can share a shader with any other. */
function renamed(text: string, number: number): string {
  let outermost = text;
  for (let before = ''; before !== outermost; outermost = outermost.replace(/\{[^{}]*\}/g, ';')) before = outermost;
  const declared = new Set<string>(outermost.match(/(?<=\b(?:fn|struct|const|alias|var(?:\s*<[^>]*>)?)\s+)\w+/g));
  const nameOf = (word: string): string =>
    declared.has(word) ? `own${number}_${word}` : Object.hasOwn(givenNames, word) ? givenNames[word] : word;
  // The members of structs keep their names, both where they are declared and where they are read.
  return text.replace(/\bstruct\s+\w+\s*\{[^}]*\}|(?<!\.\s*)\b[a-z_]\w*/gi, (part) =>
    part.endsWith('}') ? part.replace(/\b\w+\b(?!\s*:)/g, nameOf) : nameOf(part),
  );
}

/** `code` with these texts, by their numbers, and the calls to them. */
function withTexts(code: string, texts: ReadonlyMap<number, string>): string {
  const callsOf = (hook: ShaderHook): string[] =>
    [...texts].flatMap(([number, text]) =>
      givesHook(text, hook) ? `if shader == ${number}u { return own${number}_${hook}(given); }` : [],
    );
  const calling = shaderHooks.reduce(
    (whole, hook) => whole.replace(`let ${hook}Hooks = shader;`, callsOf(hook).join(' ')),
    code,
  );
  return [calling, ...[...texts].map(([number, text]) => renamed(text, number))].join('\n');
}

/** Compiles one text alone, so that a mistake in it is reported with its layer and its line, and spoils no other. */
export async function shaderFault(device: GPUDevice, text: string, layer: string): Promise<RepriseError | undefined> {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ label: layer, code: withTexts(hookShader.code, new Map([[1, text]])) });
  device.popErrorScope().catch(() => undefined);
  const failure = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  if (!failure) return undefined;
  const line = failure.lineNum - hookShader.code.split('\n').length;
  const cause = failure.message.replace(/\b(own1_|Own(?=Particle|Pixel))/g, '');
  const place = line > 0 ? `line ${line}: ${cause}\n${text.split('\n')[line - 1]}` : cause;
  return new RepriseError(`the WGSL of the layer ${showValue(layer)} does not compile: ${place}`);
}

/** A copy, with these texts, of each pipeline that calls them. */
export function copiesWith({ kind }: Host, texts: ReadonlyMap<number, string>): Map<Pipeline, Pipeline> {
  const shades = [...texts.values()].some((text) => givesHook(text, 'shade'));
  const shading = [drawMirror, layDry, layWet, ...(kind === 'external' ? [fill] : [])];
  return new Map(
    [adjust, ...(shades ? shading : [])].map((pipeline) => {
      const shader = { ...pipeline.shader, code: withTexts(pipeline.shader.code, texts) };
      return [pipeline, { ...pipeline, shader }];
    }),
  );
}
