import { refuseValue } from './error.ts';
import { isPlain } from './fields/parse.ts';

/** How a version of a game made one field of a component from those that the version before had. */
export interface Migration {
  /** The `gameVersion` that made the change. */
  readonly version: number;
  /** The old field, or several. */
  readonly from: string | readonly string[];
  readonly to: string;
  /** Is given the old values, in the order of `from`. Without it, the field was only renamed. */
  convert?(...old: never[]): unknown;
}

function isMigration(given: unknown): boolean {
  if (!isPlain(given)) return false;
  const { version, from, to, convert } = given;
  const old = [from].flat();
  return (
    Number.isInteger(version) &&
    (version as number) > 0 &&
    [to, ...old].every((name) => typeof name === 'string') &&
    (convert === undefined ? old.length === 1 : old.length > 0 && typeof convert === 'function')
  );
}

export function checkMigrations(component: string, migrations: unknown = []): void {
  if (!Array.isArray(migrations) || !migrations.every(isMigration))
    throw refuseValue(
      [component, 'migrations'],
      migrations,
      'a list of { version, from, to, convert }, with versions from 1, and `convert` wherever `from` names several fields',
    );
}
