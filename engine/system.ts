import type { Component } from './component.ts';
import type { Context } from './context.ts';
import { RepriseError, refuseValue, unknownName, within } from './error.ts';
import { refuseAsync } from './misuse.ts';

export interface System<C extends Component = Component> {
  readonly name: string;
  /** The system that this one follows, or precedes. With neither, it runs after those already listed. */
  readonly after?: string;
  readonly before?: string;
  /** Components that it uses: the world registers them, and `context` knows their types. */
  readonly components?: readonly Component[];
  run(context: Context<C>): void;
  /** What `world.advance` runs in place of `run`. It must leave the same state. */
  runAsync?(context: Context<C>): Promise<void>;
}

/** `defineSystem` for worlds that always have the components `Given`. */
export type DefineSystem<Given extends Component> = <Own extends Component = never>(
  definition: System<Given | Own> & { readonly components?: readonly Own[] },
) => System;

export const defineSystem: DefineSystem<never> = (definition) => {
  if (typeof definition.name !== 'string' || !definition.name)
    throw refuseValue(['system', 'name'], definition.name, 'a word');
  if (typeof definition.run !== 'function') throw refuseValue([definition.name, 'run'], definition.run, 'a function');
  refuseAsync(`system "${definition.name}"`, definition.run);
  if (definition.after && definition.before)
    throw new RepriseError(`system "${definition.name}" may have "after" or "before", not both`);
  return Object.freeze({ ...definition }) as unknown as System;
};

/** The one order that systems run in. Those placed at the same system keep the order in which they were listed. */
export function schedule(systems: readonly System[]): System[] {
  const names = systems.map(({ name }) => name);
  for (const { name, after, before } of systems) {
    const anchor = after ?? before;
    within(`system "${name}"`, [], () => {
      if (anchor !== undefined && !names.includes(anchor)) throw unknownName('system', anchor, names, []);
    });
  }
  const around = (system: System): System[] => [
    ...systems.filter(({ before }) => before === system.name).flatMap(around),
    system,
    ...systems.filter(({ after }) => after === system.name).flatMap(around),
  ];
  const order = systems.filter(({ after, before }) => after === undefined && before === undefined).flatMap(around);
  const circle = systems.filter((system) => !order.includes(system)).map(({ name }) => name);
  if (circle.length) throw new RepriseError(`these systems wait on each other in a circle: ${circle.join(', ')}`);
  return order;
}
