import { type Features, RepriseError } from 'reprise';

const kinds = ['components', 'systems', 'commands', 'resources', 'assetTypes'] as const;

/** A game's definitions, from the lists that its modules export. */
function featuresOf(modules: readonly { name: string; exports: Record<string, unknown> }[]): Features<never> {
  const games = modules.map(({ name, exports: game }) => {
    const given = kinds.filter((kind) => game[kind] !== undefined);
    if (given.length === 0 && game.gameVersion === undefined)
      throw new RepriseError(`${name} exports none of ${kinds.join(', ')}`);
    const wrong = given.find((kind) => !Array.isArray(game[kind]));
    if (wrong) throw new RepriseError(`${name} exports "${wrong}", which must be a list of definitions`);
    return game;
  });
  const versions = [...new Set(games.flatMap(({ gameVersion }) => (gameVersion as number | undefined) ?? []))];
  if (versions.length > 1)
    throw new RepriseError(`the modules export different values of gameVersion: ${versions.join(', ')}`);
  const lists = kinds.map((kind) => [kind, games.flatMap((game) => game[kind] ?? [])]);
  return { ...Object.fromEntries(lists), gameVersion: versions[0] };
}

/** The definitions of modules, each known by a name and imported from a URL. */
export async function importFeatures(modules: readonly { name: string; url: string }[]): Promise<Features<never>> {
  const imported = [];
  for (const { name, url } of modules) {
    const exports = await import(url).catch((cause: Error) => {
      throw new RepriseError(`cannot load ${name}: ${cause.message}`, { cause });
    });
    imported.push({ name, exports });
  }
  return featuresOf(imported);
}
