import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { minifyWgsl, vocabularyOf } from '../../../tools/build/minify-wgsl.ts';
import { packedShaderPlugin, shaderPaths } from '../../../tools/build/packed-shaders.ts';
import { compileShader } from '../../../tools/build/shaders.ts';
import { openDevice } from '../../gpu/three/dawn.ts';

const paths = shaderPaths();
const imports = paths.map((path, index) => `import shader${index} from ${JSON.stringify(path)};`);
const { outputFiles } = await build({
  stdin: {
    contents: `${imports.join('')} export default [${paths.map((_, index) => `shader${index}`)}];`,
    resolveDir: '.',
  },
  bundle: true,
  format: 'esm',
  write: false,
  plugins: [packedShaderPlugin],
});
const [{ text }] = outputFiles;
const { default: packed } = await import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`);

test('packed shaders have the resources and layouts that were linked, and what they have in common is there once', async () => {
  const linked = await Promise.all(paths.map(async (path) => (await compileShader(path)).shader));
  const outline = ({ label, structs, entries }) => [
    label,
    structs,
    Object.entries(entries).map(([name, { workgroup, bindings }]) => [name, workgroup, Object.keys(bindings).sort()]),
  ];
  expect(packed.map(outline)).toEqual(linked.map(outline));
  expect(linked.filter(({ structs }) => 'View' in structs).length).toBeGreaterThan(10);
  expect(text.match(/"View"/g)).toHaveLength(1);
});

test('every one compiles, and one that has lost a space does not', async () => {
  const device = await openDevice();
  async function errorsOf({ label, code }) {
    device.pushErrorScope('validation');
    device.createShaderModule({ label, code });
    return (await device.popErrorScope())?.message ?? [];
  }
  expect((await Promise.all(packed.map(errorsOf))).flat()).toEqual([]);
  expect(await errorsOf({ code: packed[0].code.replace('let ', 'let') })).toContain('rror');
  device.destroy();
});

function minified(code, kept = []) {
  return minifyWgsl(code, vocabularyOf([code]), kept)
    .map(({ text }) => text)
    .join('');
}

test.each([
  [
    'a local with the name of a built-in function',
    'fn main() { let step = step(0.5, 1.0); return step; }',
    'fn main(){let a=step(.5,1.);return a;}',
  ],
  [
    'a loop that hides a global only while it lasts',
    'const count = 10;\nfn main() { for (var count = count; ; count++) { } return count; }',
    'const A=10;fn main(){for(var a=A;;a++){}return A;}',
  ],
  [
    'a parameter, a member and a built-in value of one name',
    'struct Out {\n  @builtin(position) position: vec4f,\n  x: f32,\n}\nfn main(position: Out) { position.position.xy; }',
    'struct A{@builtin(position)A:vec4f,x:f32}fn main(a:A){a.A.xy;}',
  ],
  ['signs that must not join', 'fn main() { 1e-10 - -100.0 / *p; }', 'fn main(){1e-10- -100./ *p;}'],
])('minifying keeps the meaning of %s', (_, code, expected) => expect(minified(code, ['main'])).toBe(expected));
