// Two libraries are written in forms from which a bundler can drop nothing. These plugins change the form and no formula.
import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

/** What stdlib's maths would otherwise test for and polyfill. */
const platform: Readonly<Record<string, string>> = {
  '@stdlib/array-float64': 'Float64Array',
  '@stdlib/array-uint8': 'Uint8Array',
  '@stdlib/array-uint16': 'Uint16Array',
  '@stdlib/array-uint32': 'Uint32Array',
  '@stdlib/number-ctor': 'Number',
  '@stdlib/utils-define-nonenumerable-read-only-property': '(object, name, value) => { object[name] = value; }',
};

/** Each file of stdlib requires at its top and has one export, so it turns into an ES module line by line. */
export const stdlibPlugin: Plugin = {
  name: 'stdlib as modules',
  setup(build) {
    build.onLoad({ filter: /node_modules.@stdlib.*\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8'))
        .replace(/^var (\w+) = require\( '(.*)' \)(\.\w+)?;/gm, (_, name, from, member) => {
          if (from in platform) return name === platform[from] ? '' : `var ${name} = ${platform[from]};`;
          return member
            ? `import ${name}Owner from '${from}'; var ${name} = ${name}Owner${member};`
            : `import ${name} from '${from}';`;
        })
        .replace(/^module\.exports = (\w+);/m, 'export { $1 as default };'),
    }));
  },
};

/** wgpu-matrix makes each group, such as `mat4d`, in a function of the array type. Here that function's body is a module. */
export const matrixPlugin: Plugin = {
  name: 'wgpu-matrix as modules',
  setup(build) {
    build.onLoad({ filter: /gpu.*\.ts$/ }, async ({ path }) => ({
      loader: 'ts',
      contents: (await readFile(path, 'utf8')).replace(/^import \{ ((?:\w+d,? )+)\} from 'wgpu-matrix';/m, (_, names) =>
        names.replace(/(\w+)d,? /g, "import * as $1d from 'wgpu-matrix?$1';"),
      ),
    }));
    build.onLoad({ filter: /wgpu-matrix\.module\.js$/ }, async ({ path, suffix }) => {
      if (!suffix) return undefined;
      const library = await readFile(path, 'utf8');
      const groups = new Map(
        Array.from(library.matchAll(/(\w+): getAPI(\S*)\(/g), ([, name, mark]) => [`?${name}`, mark]),
      );
      const start = library.indexOf('\n', library.indexOf(`function getAPIImpl${groups.get(suffix)}(`));
      const body = library
        .slice(start, library.indexOf('\n}', start))
        .replace(/const (\w+) = getAPI.*/g, "import * as $1 from 'wgpu-matrix?$1';")
        .replace(/^ {4}return \{/m, 'export {');
      return { contents: `const Ctor = Float64Array; ${/let EPSILON.*/.exec(library)} ${body}` };
    });
  },
};
