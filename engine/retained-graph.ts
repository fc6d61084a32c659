/** A small object of primitives, such as a vector or a name's box, is taken as part of whatever holds it. */
const mostInlineValues = 8;
const longestInlineText = 256;

function isPrimitive(value: unknown): boolean {
  return typeof value === 'string' ? value.length <= longestInlineText : typeof value !== 'object' || value === null;
}

export const isPlainContainer = (value: object): boolean =>
  Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]';

/** Whether a value is worth knowing by its identity. */
export function isNode(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  if (!isPlainContainer(value)) return true;
  const values = Array.isArray(value) ? value : Object.values(value);
  return values.length > mostInlineValues || !values.every(isPrimitive);
}

interface Entry<Note> {
  users: number;
  readonly note: Note;
}

export interface GraphRules<Note> {
  /** The values that a node holds. They must be the same whenever it is asked. */
  contentsOf(node: object): readonly unknown[];
  /** Called once a node is retained for the first time, after all that it holds. */
  added(node: object, contents: readonly unknown[]): Note;
  dropped(note: Note): void;
}

/**
 * Counts references to the parts of immutable data. Captures share what has not changed, so retaining or releasing one
 * visits only the parts that no other holds.
 */
export class RetainedGraph<Note> {
  readonly #entries = new Map<object, Entry<Note>>();

  constructor(private readonly rules: GraphRules<Note>) {}

  noteOf(value: unknown): Note | undefined {
    return this.#entries.get(value as object)?.note;
  }

  retain(node: object): void {
    const known = this.#entries.get(node);
    if (known) {
      known.users++;
      return;
    }
    const contents = this.rules.contentsOf(node);
    for (const value of contents) if (isNode(value)) this.retain(value);
    this.#entries.set(node, { users: 1, note: this.rules.added(node, contents) });
  }

  release(node: object): void {
    const known = this.#entries.get(node);
    if (!known || --known.users > 0) return;
    this.#entries.delete(node);
    this.rules.dropped(known.note);
    for (const value of this.rules.contentsOf(node)) if (typeof value === 'object' && value) this.release(value);
  }
}
