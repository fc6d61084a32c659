import type { Features } from 'reprise';
import { importFeatures } from '../../scene/modules.ts';
import { fetchModules } from '../server.ts';

/** What the modules given with `--module` add to a world. */
export interface Game {
  readonly names: readonly string[];
  readonly features: Features<never>;
}

export async function loadGame(): Promise<Game> {
  const served = await fetchModules();
  return { names: served.map(({ name }) => name), features: await importFeatures(served) };
}
