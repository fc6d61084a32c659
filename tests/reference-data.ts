import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A path in the folder that `npm run validate` was given. */
export function dataPath(name) {
  if (!process.env.REPRISE_DATA) throw new Error('set REPRISE_DATA to the folder of reference data');
  return join(process.env.REPRISE_DATA, name);
}

/** The rows of a CSV file there, by column name. One with no rows would pass every check, so it is refused. */
export function table(name) {
  const [names, ...lines] = readFileSync(dataPath(`${name}.csv`), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  if (lines.length === 0) throw new Error(`${name}.csv has no rows`);
  return lines.map((cells) =>
    Object.fromEntries(names.map((key, at) => [key, Number.isNaN(+cells[at]) ? cells[at] : +cells[at]])),
  );
}
