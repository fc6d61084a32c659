import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createWorld } from 'reprise';
import { readImage } from '../../importers/images/decode.ts';
import { loadInThree } from '../importers/gltf/three-reader.ts';
import type { Bench } from './bench.ts';
import { type Row, summary, timedAsync } from './rows.ts';
import { medianOf, sample } from './stopwatch.ts';

/** Some of the demos' models, and the glTF samples of the folder that `REPRISE_DATA` names, if it is set. */
function samples(): string[] {
  const folder = process.env.REPRISE_DATA && join(process.env.REPRISE_DATA, 'gltf');
  const paths = folder
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name))
    : [];
  const own = ['figure', 'church-walls', 'spruce'].map((name) => `demos/scenes/${name}.glb`);
  return [...own, ...paths.filter((path) => /\.(glb|gltf)$/.test(path))];
}

/** From bytes to a model, in turns with three.js's loader. That has no image decoders in Node, so it is given ours. */
export async function benchModelLoading(bench: Bench): Promise<Row[]> {
  const rows = [];
  for (const path of samples()) {
    const bytes = readFileSync(path);
    const readBeside = (uri: string) => new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri))));
    const turns = await sample(bench, async () => {
      const world = await createWorld({ physics: false, read: async (url) => readFileSync(url), onWarning() {} });
      const [, ours] = await timedAsync(() => world.load(path, bytes));
      const [, theirs] = await timedAsync(() => loadInThree(bytes, { decodeImage: readImage, readBeside }));
      world.dispose();
      return { ours, theirs };
    });
    const [ours, theirs] = [turns.map(({ ours }) => ours), medianOf(turns, ({ theirs }) => theirs)];
    rows.push(summary(`loading ${basename(path)}`, ours, 'ms', `three.js ${theirs.toFixed(3)} ms`));
  }
  return rows;
}
