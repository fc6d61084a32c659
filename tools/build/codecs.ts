// Decoders that were compiled by Emscripten come with start-up code that looks for its .wasm file, in ways that differ
// between Node, pages and workers and that trip bundlers. `import … from 'codec:NAME'` gives one without that code, and
// with its WebAssembly inside.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';

type Edit = readonly [from: string | RegExp, to: string];

interface Codec {
  /** Paths are in node_modules. */
  readonly script: string;
  readonly wasm?: string;
  /** Each must apply, so that a new version of a package cannot undo one in silence. */
  readonly edits: readonly Edit[];
  /** For code that its package's own licence does not cover: what to say, and the file of the licence. */
  readonly notice?: readonly [string, string];
}

/** The script then finds itself in no known surroundings. */
const noSurroundings: Edit = [
  /(?<=typeof )(process|window|document|importScripts|__filename)\b|globalThis\.(process|window|document|WorkerGlobalScope)\b/g,
  'undefined',
];

const squooshEdits: readonly Edit[] = [
  // It would define a global `ImageData`. It is given a class of its own instead.
  [/const isServiceWorker=.*?self\.location=\{href:""\}\}\}/g, ''],
  ['emval_get_global()[name]', '(name==="ImageData"?class{constructor(data){this.data=data}}:globalThis[name])'],
  [/new URL\("\w+\.wasm",import\.meta\.url\)\.href|import\.meta\.url/g, '""'],
];

/** Embind writes each of its wrappers as text, which needs 'unsafe-eval'. These closures do the same. */
const callIntoWasm = `function (...given) {
  const destructors = [];
  const wired = given.map((value, at) => argTypes[at + 2].toWireType(destructors, value));
  if (isClassMethodFunc) wired.unshift(argTypes[1].toWireType(destructors, this));
  const result = cppInvokerFunc(cppTargetFunc, ...wired);
  runDestructors(destructors);
  return returns ? argTypes[0].fromWireType(result) : undefined;
}`;
const callFromWasm = `function (target, method, destructors, pointer) {
  const given = types.map((type) => type.readValueFromPointer((pointer += type.argPackAdvance) - type.argPackAdvance));
  const result = kind === 1 ? new method(...given) : method.call(target, ...given);
  return retType.isVoid ? undefined : emval_returnValue(retType, destructors, result);
}`;

const codecs: Readonly<Record<string, Codec>> = {
  draco: {
    script: 'draco3d/draco_decoder_nodejs.js',
    wasm: 'draco3d/draco_decoder.wasm',
    edits: [
      [/require\("[\w:]+"\)|__dirname/g, 'undefined'],
      [/typeof exports==="object".*/gs, 'export default DracoDecoderModule;'],
      ['$jscomp.getGlobal(this)', 'globalThis'],
    ],
  },
  basis: {
    script: 'three/examples/jsm/libs/basis/basis_transcoder.js',
    wasm: 'three/examples/jsm/libs/basis/basis_transcoder.wasm',
    edits: [
      [/require\("\w+"\)|__dirname/g, 'undefined'],
      [/if \(typeof exports === 'object'.*/gs, 'export default BASIS;'],
      ['newFunc(Function,args)(...closureArgs)', callIntoWasm],
      ['newFunc(Function,params)(...args)', callFromWasm],
    ],
    notice: ['The Basis Universal transcoder, by Binomial LLC (Apache-2.0)', '@stdlib/math-base-special-sin/LICENSE'],
  },
  jpeg: {
    script: '@jsquash/jpeg/codec/dec/mozjpeg_dec.js',
    wasm: '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm',
    edits: squooshEdits,
    notice: [
      'MozJPEG, which is based in part on the work of the Independent JPEG Group',
      '@jsquash/jpeg/codec/LICENSE.codec.md',
    ],
  },
  webp: {
    script: '@jsquash/webp/codec/dec/webp_dec.js',
    wasm: '@jsquash/webp/codec/dec/webp_dec.wasm',
    edits: squooshEdits,
    notice: ['libwebp', '@jsquash/webp/codec/LICENSE.codec.md'],
  },
  exr: {
    script: 'parse-exr/index.js',
    // A block says which row it starts at. The parser's own count is wrong for a file that is stored bottom first.
    edits: [['line_y + EXRDecoder.scanOrder(scan_y)', 'line + line_y']],
  },
};

const installed = (path: string): string => resolve('node_modules', path);

export const codecPattern = /^codec:(\w+)$/;

export async function codecModuleText(name: string): Promise<string> {
  const { script, wasm, edits } = codecs[name];
  let text = await readFile(installed(script), 'utf8');
  for (const [from, to] of wasm ? [...edits, noSurroundings] : edits) {
    const edited = text.replaceAll(from, () => to);
    if (edited === text) throw new Error(`${script} no longer has ${from}`);
    text = edited;
  }
  if (!wasm) return text;
  return `${text}\nexport const wasmBase64 = '${await readFile(installed(wasm), 'base64')}';\n`;
}

/** For each library inside a codec, who made it and the text of its licence. */
export function codecNotices(): Promise<[string, string][]> {
  const notices = Object.values(codecs).flatMap(({ notice }) => (notice ? [notice] : []));
  return Promise.all(notices.map(async ([holder, file]) => [holder, await readFile(installed(file), 'utf8')]));
}

export const codecPlugin: Plugin = {
  name: 'codecs',
  setup(build) {
    build.onResolve({ filter: codecPattern }, ({ path }) => {
      const name = path.replace(codecPattern, '$1');
      return { path: installed(codecs[name].script), pluginData: { codec: name } };
    });
    build.onLoad({ filter: /\.js$/ }, async ({ pluginData }) =>
      pluginData?.codec ? { contents: await codecModuleText(pluginData.codec) } : undefined,
    );
  },
};
