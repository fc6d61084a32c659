import { type Features, RepriseError } from 'reprise';
import { featuresOf } from '../../scene/modules.ts';
import type { ServedModules } from '../served.ts';
import { fetchModules } from '../server.ts';

/** What the modules given with `--module` add to a world. */
export interface Game {
  readonly names: readonly string[];
  readonly features: Features<never>;
}

/** The definitions of modules, each known by a name and imported from a URL. */
export async function importFeatures(modules: ServedModules): Promise<Features<never>> {
  const imported = [];
  for (const { name, url } of modules) {
    const exports = await import(url).catch((cause: Error) => {
      throw new RepriseError(`cannot load ${name}: ${cause.message}`, { cause });
    });
    imported.push({ name, exports });
  }
  return featuresOf(imported);
}

export async function loadGame(): Promise<Game> {
  const served = await fetchModules();
  return { names: served.map(({ name }) => name), features: await importFeatures(served) };
}
