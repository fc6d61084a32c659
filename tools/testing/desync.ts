import { type Checkpoint, type Component, type Difference, diffCheckpoints, RepriseError, type World } from 'reprise';

/** The first place at which a run is not what it should be. */
export interface Desync extends Omit<Partial<Difference>, 'kind' | 'text'> {
  /**
   * A tick run again gave another state; a system used what differs between machines; or a recording says otherwise.
   * `rules` is no desync: the recording is from other rules, so nothing could be compared.
   */
  readonly kind: 'rerun' | 'unportable' | 'recording' | 'rules';
  readonly tick: number;
  readonly system?: string;
  /** The tick that the entity, field and values are of, if a recording holds none of `tick` itself. */
  readonly seenAt?: number;
  /** The first few; the entity, field and values above are those of the first. */
  readonly differences: readonly Difference[];
  readonly message: string;
}

const mostListed = 10;

export function firstFew(differences: Iterable<Difference>, most = mostListed): Difference[] {
  const few: Difference[] = [];
  for (const difference of differences) if (few.push(difference) >= most) break;
  return few;
}

export function listed(differences: readonly Difference[]): string {
  return differences.map(({ text }) => `\n  ${text}`).join('');
}

export function makeDesync(
  place: Pick<Desync, 'kind' | 'tick' | 'system' | 'seenAt'>,
  finding: string,
  differences: readonly Difference[] = [],
): Desync {
  const { entity, name, component, field, values } = differences[0] ?? {};
  const system = place.system ? `, system "${place.system}"` : '';
  const message = `tick ${place.tick}${system}: ${finding}${listed(differences)}`;
  return { ...place, entity, name, component, field, values, differences, message };
}

export function fromOtherRules(tick: number, reason: string): Desync {
  const message = `it is from other rules, so it plays but its hashes cannot be checked: ${reason}`;
  return { kind: 'rules', tick, differences: [], message };
}

/** Where two states differ, entities first. One of the two may be a checkpoint. */
export function diffStates<Own extends Component>(
  a: World<Own> | Checkpoint,
  b: World<Own> | Checkpoint,
  { limit = 100 } = {},
): Difference[] {
  const isWorld = (given: World<Own> | Checkpoint): given is World<Own> => 'checkpoint' in Object(given);
  const world = [a, b].find(isWorld);
  if (!world || ![a, b].every((given) => isWorld(given) || given?.state))
    throw new RepriseError('states are compared between two worlds, or a world and a checkpoint');
  const [first, second] = [a, b].map((given) => (isWorld(given) ? given.checkpoint() : given));
  return firstFew(diffCheckpoints(world, first, second), limit);
}
