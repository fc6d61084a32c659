import type { Component } from '../component.ts';
import { RepriseError } from '../error.ts';
import type { Plain } from '../fields/parse.ts';
import type { Migration } from '../migration.ts';

/** The migrations of a component that come after a version of its game, oldest first. */
export function migrationsSince({ migrations = [] }: Component, gameVersion: number): Migration[] {
  return migrations.filter(({ version }) => version > gameVersion).sort((a, b) => a.version - b.version);
}

function convertField(component: string, { version, to, convert }: Migration, values: unknown[]): unknown {
  try {
    return convert ? convert(...(values as never[])) : values[0];
  } catch (cause) {
    const message = `the migration of ${component}.${to} to version ${version} threw: ${(cause as Error).message}`;
    throw new RepriseError(message, { cause });
  }
}

/**
 * Old fields with the new ones that are made from them. They may be only some of a component's, as in a `set`: a new
 * field is given only if all its sources are. The migrations of one version all read the values from before it.
 */
export function migrateFields(component: string, migrations: readonly Migration[], old: Readonly<Plain>): Plain {
  const fields = { ...old };
  let before = old;
  for (const [index, migration] of migrations.entries()) {
    if (migration.version !== migrations[index - 1]?.version) before = { ...fields };
    const values = [migration.from].flat().map((name) => (Object.hasOwn(before, name) ? before[name] : undefined));
    if (values.includes(undefined)) delete fields[migration.to];
    else fields[migration.to] = values.includes(null) ? null : convertField(component, migration, values);
  }
  return fields;
}
