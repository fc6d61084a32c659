import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Plugin } from 'esbuild';
import { minifyWgsl, type Vocabulary, vocabularyOf } from './minify-wgsl.ts';
import { compileShader, type LinkedShader, shaderFolder } from './shaders.ts';

/** As in gpu/packed-shader.ts. */
type Piece = string | [text: string, name: string, ...layout: unknown[]];

const bindingPattern = /^@group\(0\)@binding\(\d+\)/;

function piecesOf({ code, entries, structs }: LinkedShader, vocabulary: Vocabulary): Piece[] {
  const overrides = code.match(/(?<=\boverride )\w+/g) ?? [];
  return minifyWgsl(code, vocabulary, [...Object.keys(entries), ...overrides]).map(({ name, text }) => {
    if (bindingPattern.test(text)) return [text.replace(bindingPattern, ''), name];
    if (!Object.hasOwn(structs, name)) return text;
    const { size, members } = structs[name];
    return [text, name, size, ...members.map(({ name, offset, scalar, run }) => [name, offset, scalar, run])];
  });
}

/** The pieces that are in just these shaders. */
interface Group {
  readonly users: readonly number[];
  readonly pieces: Piece[];
}

function grouped(shaders: readonly Piece[][]): Group[] {
  const users = new Map<string, number[]>();
  for (const [index, pieces] of shaders.entries())
    for (const text of pieces.map((piece) => JSON.stringify(piece)))
      users.set(text, [...(users.get(text) ?? []), index]);
  const groups = new Map<string, Group>();
  for (const [text, own] of users) {
    const group = groups.get(`${own}`) ?? { users: own, pieces: [''] };
    groups.set(`${own}`, group);
    const piece: Piece = JSON.parse(text);
    if (typeof piece === 'string') group.pieces[0] += piece;
    else group.pieces.push(piece);
  }
  return [...groups.values()];
}

function moduleOf({ label, entries }: LinkedShader, own: readonly (readonly [number, Group])[]): string {
  const resources = own.flatMap(([, { pieces }]) =>
    pieces.flatMap((piece) => (typeof piece !== 'string' && piece.length === 2 ? piece[1] : [])),
  );
  const packed = Object.entries(entries).map(([name, { workgroup, bindings }]) => [
    name,
    [workgroup, ...resources.flatMap((resource, index) => (Object.hasOwn(bindings, resource) ? index : []))],
  ]);
  const parts = [
    `'${label}'`,
    `[${own.map(([index]) => `group${index}`)}]`,
    JSON.stringify(Object.fromEntries(packed)),
  ];
  return [
    `import { unpackShader } from './${shaderFolder}/packed-shader.ts';`,
    ...own.map(([index]) => `import group${index} from 'wgsl:${index}';`),
    `export default /* @__PURE__ */ unpackShader(${parts});`,
  ].join('\n');
}

function sourcesEndingIn(ending: string): { folder: string; text: string }[] {
  return readdirSync(shaderFolder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => ({
      folder: join(shaderFolder, dirname(name)),
      text: readFileSync(join(shaderFolder, name), 'utf8'),
    }));
}

/** The shaders that the renderer's code imports. Other files are only linked into those. */
export function shaderPaths(): string[] {
  const imported = sourcesEndingIn('.ts').flatMap(({ folder, text }) =>
    (text.match(/(?<= from ')\..*\.wesl/g) ?? []).map((path) => resolve(folder, path)),
  );
  return [...new Set(imported)];
}

/** A module for each shader, by path, and the groups that those import. */
async function packShaders(): Promise<{ modules: Map<string, string>; groups: Group[] }> {
  const vocabulary = vocabularyOf(sourcesEndingIn('.wesl').map(({ text }) => text));
  const paths = shaderPaths();
  const shaders = await Promise.all(paths.map(async (path) => (await compileShader(path)).shader));
  const groups = grouped(shaders.map((shader) => piecesOf(shader, vocabulary)));
  const groupsOf = (shader: number) => [...groups.entries()].filter(([, { users }]) => users.includes(shader));
  return { modules: new Map(paths.map((path, index) => [path, moduleOf(shaders[index], groupsOf(index))])), groups };
}

/**
 * Loads shaders in the form that is shipped. Linking copies a declaration into every shader that uses it, too far apart
 * for gzip to notice. So those that have the same users become one module. WGSL takes them in any order.
 */
export const packedShaderPlugin: Plugin = {
  name: 'packed shaders',
  async setup(build) {
    const { modules, groups } = await packShaders();
    build.onLoad({ filter: /\.wesl$/ }, ({ path }) =>
      modules.has(path) ? { contents: modules.get(path), resolveDir: '.' } : undefined,
    );
    build.onResolve({ filter: /^wgsl:/ }, ({ path }) => ({ path: path.slice('wgsl:'.length), namespace: 'wgsl' }));
    build.onLoad({ filter: /./, namespace: 'wgsl' }, ({ path }) => ({
      contents: `export default ${JSON.stringify(groups[Number(path)].pieces)};`,
    }));
  },
};
