import type { Features } from 'reprise';
import { fetchModules } from '../server.ts';

/** What the modules given with `--module` add to a world. */
export interface Game {
  readonly names: readonly string[];
  readonly features: Features<never>;
}

const kinds = ['components', 'systems', 'resources', 'commands', 'assetTypes'];

export async function loadGame(): Promise<Game> {
  const served = await fetchModules();
  const modules = await Promise.all(served.map(({ url }) => import(url)));
  const features = Object.fromEntries(kinds.map((kind) => [kind, modules.flatMap((module) => module[kind] ?? [])]));
  return { names: served.map(({ name }) => name), features };
}
