import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { minifyWgsl, vocabularyOf } from '../../../tools/build/minify-wgsl.ts';
import { packedShaderPlugin } from '../../../tools/build/packed-shaders.ts';
import { compileShader } from '../../../tools/build/shaders.ts';

test('packed shaders have the bindings and layouts that were linked, and what they have in common is there once', async () => {
  const files = ['./gpu/lighting/shade.wesl', './gpu/water/shade.wesl'];
  const contents = files.map((file, index) => `export { default as shader${index} } from '${file}';`).join('');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
    plugins: [packedShaderPlugin],
  });
  const { text } = outputFiles[0];
  const linked = await Promise.all(files.map(async (file) => (await compileShader(file)).shader));
  const packed = Object.values(await import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`));
  const outline = ({ label, structs, entries }) => [
    label,
    structs,
    Object.entries(entries).map(([name, { workgroup, bindings }]) => [name, workgroup, Object.keys(bindings).sort()]),
  ];
  expect(packed.map(outline)).toEqual(linked.map(outline));
  expect(linked.map(({ structs }) => 'View' in structs)).toEqual([true, true]);
  expect(text.match(/"View"/g)).toHaveLength(1);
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
