import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';
import { minifyWgsl, type Vocabulary, vocabularyOf } from './minify-wgsl.ts';
import { compileShader, type LinkedShader, shaderFolder } from './shaders.ts';

const bindingPattern = /^@group\(0\)@binding\(\d+\)/;

/** The arguments of `unpackShader`, in gpu/packed-shader.ts. */
function pack(
  { code, entries, structs }: LinkedShader,
  vocabulary: Vocabulary,
): { pieces: unknown[]; entries: object } {
  const overrides = code.match(/(?<=\boverride )\w+/g) ?? [];
  const pieces = minifyWgsl(code, vocabulary, [...Object.keys(entries), ...overrides]).map(({ name, text }) => {
    if (bindingPattern.test(text)) return [text.replace(bindingPattern, ''), name];
    if (!Object.hasOwn(structs, name)) return text;
    const { size, members } = structs[name];
    return [text, name, size, ...members.map(({ name, offset, scalar, run }) => [name, offset, scalar, run])];
  });
  const packed = Object.entries(entries).map(([name, { workgroup, bindings }]) => [
    name,
    [workgroup, ...Object.values(bindings)],
  ]);
  return { pieces, entries: Object.fromEntries(packed) };
}

/**
 * Loads shaders in the form that is shipped. Linking copies a declaration into every shader that uses it, too far apart
 * for gzip to notice. So each becomes a module named by its content, of which the bundler keeps one.
 */
export const packedShaderPlugin: Plugin = {
  name: 'packed shaders',
  setup(build) {
    const sources = readdirSync(shaderFolder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.wesl'))
      .sort();
    const vocabulary = vocabularyOf(sources.map((name) => readFileSync(join(shaderFolder, name), 'utf8')));
    const shared = new Map<string, string>();
    const share = (piece: unknown): string => {
      const text = JSON.stringify(piece);
      const name = `piece_${createHash('sha256').update(text).digest('hex').slice(0, 8)}`;
      shared.set(name, text);
      return name;
    };
    build.onLoad({ filter: /\.wesl$/ }, async ({ path }) => {
      const { shader } = await compileShader(path);
      const { pieces, entries } = pack(shader, vocabulary);
      const names = pieces.map(share);
      const contents = [
        `import { unpackShader } from './${shaderFolder}/packed-shader.ts';`,
        ...names.map((name) => `import ${name} from 'wgsl:${name}';`),
        `export default /* @__PURE__ */ unpackShader('${shader.label}', [${names}], ${JSON.stringify(entries)});`,
      ];
      return { contents: contents.join('\n'), resolveDir: '.' };
    });
    build.onResolve({ filter: /^wgsl:/ }, ({ path }) => ({ path: path.slice('wgsl:'.length), namespace: 'wgsl' }));
    build.onLoad({ filter: /./, namespace: 'wgsl' }, ({ path }) => ({
      contents: `export default ${shared.get(path)};`,
    }));
  },
};
