import type { Context } from './context.ts';
import { RepriseError, refuseValue, unknownName, within } from './error.ts';
import type { FieldSpec, Fields, Inputs, Values, Views } from './fields/field.ts';
import { type Plain, parseField } from './fields/parse.ts';
import { checkMigrations, type Migration } from './migration.ts';
import { refuseAsync } from './misuse.ts';

/** A spawn or a set that has not yet been made. */
export interface PendingChange {
  readonly id: number;
  /** The parent that the entity would have, or 0. */
  readonly parent: number;
  /** A component of the entity as it would be. */
  view<Other extends Component>(component: Other): ViewOf<Other> | undefined;
}

/** A stateless definition; each world makes its own storage from it. */
export interface Component<Name extends string = string, F extends Fields = Fields> {
  readonly name: Name;
  readonly description?: string;
  readonly fields: F;
  /** At most one entity of a world may have it. */
  readonly unique?: boolean;
  /** How the fields in a replay from an earlier `gameVersion` become these. */
  readonly migrations?: readonly Migration[];
  /** Refuses combinations of fields, by throwing a `RepriseError`. */
  check?(values: Views<F>): void;
  /** Refuses combinations with the entity's other components, which `view` gives as they would be. */
  checkEntity?(view: <Other extends Component>(component: Other) => ViewOf<Other> | undefined): void;
  /** Runs after the component is added or set, to fill in its derived fields. `given` has the fields that the change gave. */
  settle?(context: Context<Component>, id: number, given: Readonly<Plain>): void;
  /**
   * Like `checkEntity`, for what must also see the world as it is before the change. It may give fields of its own
   * component to be set with the change.
   */
  revise?(context: Context<Component>, change: PendingChange): Plain | undefined;
  /** Before an entity loses its parent: fields that it keeps through that. The change may itself have this component (`isGiven`), and its fields win. */
  setFree?(context: Context<Component>, id: number, isGiven: boolean): Plain | undefined;
  /**
   * All that `check`, `checkEntity`, `revise` and `settle` depend on, once the component is there: some of its own fields, and some other components. A
   * system's change to anything else then skips them, which is much faster. By default they depend on everything.
   */
  readonly watches?: { readonly fields: readonly string[]; readonly components: readonly { readonly name: string }[] };
}

type Named<C extends Component, Name> = string extends C['name'] ? Component : Extract<C, { name: Name }>;
export type ValuesOf<C extends Component, Name = C['name']> = Values<Named<C, Name>['fields']>;
export type ViewOf<C extends Component, Name = C['name']> = Views<Named<C, Name>['fields']>;

/** What `spawn` takes: components, and perhaps a name and a parent. */
export type Entity<C extends Component> = string extends C['name']
  ? Readonly<Plain>
  : { readonly name?: string; readonly parent?: number | string } & {
      readonly [One in C as One['name']]?: Inputs<One['fields']>;
    };

/** What `set` takes: `null` removes a component, a name or a parent. */
export type Changes<C extends Component> = { readonly [K in keyof Entity<C>]?: Entity<C>[K] | null };

/** Whether an asset lies inside a field, other than through objects alone. */
function hidesAsset(spec: FieldSpec, isHidden = false): boolean {
  if (spec.kind === 'list' || spec.kind === 'record') return hidesAsset(spec.item, true);
  if (spec.kind === 'either') return spec.options.some((option) => hidesAsset(option, true));
  if (spec.kind === 'object') return Object.values(spec.fields).some((inner) => hidesAsset(inner, isHidden));
  return isHidden && spec.kind === 'asset';
}

export function defineComponent<const Name extends string, F extends Fields>(
  definition: Component<Name, F>,
): Component<Name, F> {
  const { name, fields } = definition;
  if (typeof name !== 'string' || !/^[a-z]\w*$/i.test(name) || ['name', 'parent', 'identity'].includes(name))
    throw refuseValue(['component', 'name'], name, 'a word other than "name", "parent" and "identity"');
  const inherited = [name, ...Object.keys(fields ?? {})].find((word) => word in Object.prototype);
  if (inherited) throw new RepriseError(`"${inherited}" cannot name a component or a field, since every object has it`);
  if (typeof fields !== 'object' || fields === null) throw refuseValue([name, 'fields'], fields, 'an object');
  for (const [key, spec] of Object.entries(fields)) {
    if (typeof spec?.kind !== 'string') throw refuseValue([name, key], spec, 'a field, such as field.number()');
    if (hidesAsset(spec))
      throw new RepriseError(
        `${name}.${key} has an asset inside it; an asset must be a field of the component, or of an object in it`,
      );
    if (spec.default !== undefined) within('bad default', [], () => parseField(spec, spec.default, [name, key]));
  }
  const unknown = definition.watches?.fields.find((key) => !Object.hasOwn(fields, key));
  if (unknown !== undefined) throw unknownName(`${name} field`, unknown, Object.keys(fields), [name, 'watches']);
  checkMigrations(name, definition.migrations);
  for (const hook of ['check', 'checkEntity', 'revise', 'settle'] as const)
    refuseAsync(`${name}.${hook}`, definition[hook]);
  return Object.freeze({ ...definition });
}
