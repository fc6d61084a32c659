import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { compileShader, shaderPlugin } from '../../../tools/build/shaders.ts';

test('bundled shaders are as they were linked, and what they have in common is there once', async () => {
  const files = ['./gpu/lighting/shade.wesl', './gpu/water/shade.wesl'];
  const contents = files.map((file, index) => `export { default as shader${index} } from '${file}';`).join('');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
    plugins: [shaderPlugin],
  });
  const { text } = outputFiles[0];
  const linked = await Promise.all(files.map(async (file) => (await compileShader(file)).shader));
  expect(Object.values(await import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`))).toEqual(
    linked,
  );
  expect(linked.map(({ code }) => code.includes('struct View {'))).toEqual([true, true]);
  expect(text.match(/struct View \{/g)).toHaveLength(1);
});
