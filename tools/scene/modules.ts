import { type Features, RepriseError } from 'reprise';

const kinds = ['components', 'systems', 'commands', 'resources', 'assetTypes'] as const;

/** A game's definitions, from the lists that its modules export. */
export function featuresOf(modules: readonly { name: string; exports: Record<string, unknown> }[]): Features<never> {
  const games = modules.map(({ name, exports: game }) => {
    const given = kinds.filter((kind) => game[kind] !== undefined);
    if (given.length === 0) throw new RepriseError(`${name} exports none of ${kinds.join(', ')}`);
    const wrong = given.find((kind) => !Array.isArray(game[kind]));
    if (wrong) throw new RepriseError(`${name} exports "${wrong}", which must be a list of definitions`);
    return game;
  });
  return Object.fromEntries(kinds.map((kind) => [kind, games.flatMap((game) => game[kind] ?? [])]));
}
