// Writes a changed value into the text that it was parsed from. jsonc-parser's own edits take the comments beside a
// removed member with it, and parse the whole text once for each edit.
import { createScanner, type Node, parseTree } from 'jsonc-parser';

export type Plain = Record<string, unknown>;

interface Style {
  readonly lineEnd: string;
  /** One level of indentation. */
  readonly indent: string;
  /** What follows a comma or a colon within a line. */
  readonly space: string;
}

/** A member of a list or an object, with the space and the comments before it and between it and its comma. */
interface Member {
  readonly lead: string;
  readonly body: string;
  readonly trail: string;
}

const widestLine = 120;
const plainStyle: Style = { lineEnd: '\n', indent: '  ', space: ' ' };
/** The comments that end a line. */
const restOfLine = /^(?:[ \t]|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:\/\/[^\r\n]*)?(?=\r?\n)/;

export const isPlain = (value: unknown): value is Plain =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const entriesOf = (value: Plain): [string, unknown][] => Object.entries(value).filter(([, part]) => part !== undefined);

function format(value: unknown, margin: string, style: Style): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const { lineEnd, space } = style;
  const inner = margin + style.indent;
  const isList = Array.isArray(value);
  const parts = isList
    ? value.map((item) => format(item, inner, style))
    : entriesOf(value as Plain).map(([key, part]) => `${JSON.stringify(key)}:${space}${format(part, inner, style)}`);
  const [open, close] = isList ? '[]' : '{}';
  const padding = isList || parts.length === 0 ? '' : space;
  const line = open + padding + parts.join(`,${space}`) + padding + close;
  const isLong = space !== '' && margin.length + line.length > widestLine;
  const breaks = isList ? value.some(isPlain) || (isLong && value.some(Array.isArray)) : isLong || line.includes('\n');
  return breaks ? `${open}${parts.map((part) => lineEnd + inner + part).join()}${lineEnd}${margin}${close}` : line;
}

/** The text of a new file. */
export const formatJson = (value: unknown): string => `${format(value, '', plainStyle)}\n`;

/** For each item of `after`, the index of the item of `before` that it was made from, or −1. They rise. */
function matchItems(before: readonly unknown[], after: readonly unknown[]): number[] {
  if (before.length === after.length) return [...after.keys()];
  const kept = new Set(after);
  const likeness = (a: unknown, b: unknown): number =>
    isPlain(a) && isPlain(b) ? Object.keys(a).filter((key) => a[key] === b[key]).length : 0;
  let next = 0;
  return after.map((item) => {
    let found = before.indexOf(item, next);
    if (found < 0)
      for (let [index, best] = [next, 0]; index < before.length && !kept.has(before[index]); index++)
        if (likeness(before[index], item) > best) [found, best] = [index, likeness(before[index], item)];
    next = Math.max(next, found + 1);
    return found;
  });
}

/** Joins what stood before a removed member to what stands before the next one. */
function joinLeads(removed: string, next: string, isLast: boolean): string {
  const startsLine = /^[ \t]*\r?\n/.test(next);
  if (!removed.trim()) return isLast || restOfLine.test(next) ? next : removed + next.trimStart();
  return startsLine ? removed.trimEnd() + next : removed + next.trimStart();
}

class Rewriter {
  readonly #fileStyle: Style;

  constructor(private readonly text: string) {
    const indent = /\n([ \t]+)"/.exec(text)?.[1] ?? plainStyle.indent;
    this.#fileStyle = { lineEnd: text.includes('\r\n') ? '\r\n' : '\n', indent, space: ' ' };
  }

  rewrite(node: Node, before: unknown, after: unknown, outer = this.#fileStyle): string {
    const source = this.text.slice(node.offset, node.offset + node.length);
    if (before === after) return source;
    const colon = /":( ?)/.exec(source);
    const style = colon ? { ...outer, space: colon[1] } : outer;
    if (!/^.\s*.$/.test(source)) {
      if (Array.isArray(before) && Array.isArray(after)) return this.#rewriteList(node, before, after, style);
      if (isPlain(before) && isPlain(after)) return this.#rewriteObject(node, before, after, style);
    }
    const isSame = JSON.stringify(before) === JSON.stringify(after);
    return isSame ? source : format(after, this.#marginAt(node.offset), style);
  }

  #rewriteList(node: Node, before: unknown[], after: unknown[], style: Style): string {
    const children = node.children as Node[];
    const matches = matchItems(before, after);
    return this.#assemble(node, style, matches, (at, margin) =>
      matches[at] < 0
        ? format(after[at], margin, style)
        : this.rewrite(children[matches[at]], before[matches[at]], after[at], style),
    );
  }

  #rewriteObject(node: Node, before: Plain, after: Plain, style: Style): string {
    const properties = (node.children as Node[]).map(({ children }) => children as Node[]);
    const entries = entriesOf(after);
    const matches = entries.map(([key]) => properties.findIndex(([name]) => name.value === key));
    return this.#assemble(node, style, matches, (at, margin) => {
      const [key, value] = entries[at];
      if (matches[at] < 0) return `${JSON.stringify(key)}:${style.space}${format(value, margin, style)}`;
      const [name, old] = properties[matches[at]];
      return this.text.slice(name.offset, old.offset) + this.rewrite(old, before[key], value, style);
    });
  }

  /** `matches` has each new member's index among the old ones, and `write` gives its text. */
  #assemble(node: Node, style: Style, matches: number[], write: (at: number, margin: string) => string): string {
    const { text } = this;
    const children = node.children as Node[];
    const end = node.offset + node.length - 1;
    const last = children.at(-1);
    const hasOwnLines = last && text.lastIndexOf('\n', last.offset) > node.offset;
    const margin = hasOwnLines ? this.#marginAt(last.offset) : this.#marginAt(node.offset) + style.indent;
    const newIndexOf = new Map(matches.map((old, at) => [old, at]));
    const members: Member[] = [];
    let [from, previous, hasComma] = [node.offset + 1, -1, false];
    let removed: string | undefined;
    for (let index = 0; ; index++) {
      const child = children.at(index);
      let lead = text.slice(from, child?.offset ?? end);
      if (removed !== undefined) lead = joinLeads(removed, lead, !child);
      for (; matches[previous + 1] < 0; previous++) {
        const comments = restOfLine.exec(lead)?.[0];
        let own = style.space;
        if (comments !== undefined) [own, lead] = [comments + style.lineEnd + margin, lead.slice(comments.length)];
        else if (members.length === 0) [own, lead] = [lead, style.space];
        members.push({ lead: own, body: write(previous + 1, margin), trail: '' });
      }
      if (!child) {
        const inside = members.map(({ lead, body, trail }) => lead + body + trail).join();
        const tail = members.length > 0 ? (hasComma ? ',' : '') + lead : lead.trim() && lead;
        return text[node.offset] + inside + tail + text[end];
      }
      const childEnd = child.offset + child.length;
      const comma = this.#commaAt(childEnd);
      const trail = text.slice(childEnd, comma ?? childEnd);
      [from, hasComma] = comma === undefined ? [childEnd, false] : [comma + 1, true];
      const at = newIndexOf.get(index);
      removed = at === undefined ? lead + trail : undefined;
      if (at === undefined) continue;
      members.push({ lead, body: write(at, margin), trail });
      previous = at;
    }
  }

  /** Where the next token is, if it is a comma. */
  #commaAt(offset: number): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(offset);
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  #marginAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }
}

/**
 * Makes `text`, which parses to `before`, parse to `after`. Only what differs is written again, and every comment
 * outside a removed value stays. Parts that the two values share are passed over at once.
 */
export function rewriteJson(text: string, before: unknown, after: unknown): string {
  if (before === after) return text;
  const root = parseTree(text.replace(/^\uFEFF/, ' '), [], { allowTrailingComma: true }) as Node;
  const rewritten = new Rewriter(text).rewrite(root, before, after);
  return text.slice(0, root.offset) + rewritten + text.slice(root.offset + root.length);
}
