// Checks that run before a command writes anything, so that a slip in `--out` or `--record` destroys no work.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'jsonc-parser';
import { isReplay, RepriseError } from 'reprise';
import { peekAtFile } from '../node/file-source.ts';
import { type GameOptions, importGame, isReplayFile } from './open-run.ts';
import { openScene } from './open-scene.ts';
import { readModules } from './viewer-modules.ts';

/** What a command reads. */
export interface Inputs extends GameOptions {
  readonly file?: string;
  /** The URLs of the files that loading it has read. */
  readonly assets?: Iterable<string>;
}

/** Is the same for every path that leads to one file, whether by a link or by another spelling. */
function identityOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev} ${ino}`;
}

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The parser reads past mistakes, so a scene that is in the middle of being edited counts too. */
function isScene(path: string): boolean {
  const start = new TextDecoder().decode(peekAtFile(path, (bytes) => bytes.subarray(0, 1024)));
  if (!/^\s*(\{|\/[/*])/.test(start)) return false;
  const content = parse(readFileSync(path, 'utf8'));
  return Array.isArray(content?.entities) || Array.isArray(content?.timeline);
}

/** Throws if one of the `outputs`, which `option` names, is a file that the command reads, or any scene. */
export async function checkOutputs(option: string, outputs: readonly string[], inputs: Inputs): Promise<void> {
  const existing = outputs.filter(isFile);
  if (existing.length === 0) return;
  const { file = [], assets = [], module: modules = [] } = inputs;
  const read = [
    file,
    ...[...assets].flatMap((url) => (url.startsWith('file:') ? fileURLToPath(url) : [])),
    ...(await readModules(modules.map((name) => resolve(name)))).keys(),
  ].flat();
  const byIdentity = new Map(read.filter(isFile).map((path) => [identityOf(path), path]));
  for (const output of existing) {
    const input = byIdentity.get(identityOf(output));
    if (input) throw new RepriseError(`${option} would replace ${input}, which is being read`);
    if (isScene(output)) throw new RepriseError(`${option} would replace ${output}, which is a scene`);
  }
}

/** Checks `--record`. An earlier recording can be no asset, so the usual case does not load the scene twice. */
export async function checkRecording(file: string, options: GameOptions & { readonly record?: string }): Promise<void> {
  const { record, module } = options;
  if (record === undefined || !isFile(record)) return;
  const mayBeAsset = !peekAtFile(record, isReplay) && !isReplayFile(file);
  const scene = mayBeAsset ? await openScene(file, await importGame(options)) : undefined;
  scene?.world.dispose();
  await checkOutputs('--record', [record], { file, module, assets: scene?.assets.keys() });
}
