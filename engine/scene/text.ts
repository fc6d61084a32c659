import {
  findNodeAtLocation,
  type JSONVisitor,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import { type Path, RepriseError, refuseValue, showValue } from '../error.ts';
import { firstWhere } from '../search.ts';

/** The file that a scene was read from, so that a message can name the line. */
export interface SceneSource {
  readonly file: string;
  readonly text: string;
}

const syntax = { allowTrailingComma: true };

/** Makes a function from an offset in the text to `file:line:column`. */
function placer({ file, text }: SceneSource): (offset: number) => string {
  const lineStarts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
  return (offset) => {
    const line = firstWhere(lineStarts.length, (index) => lineStarts[index] > offset);
    return `${file}:${line}:${offset - lineStarts[line - 1] + 1}`;
  };
}

/** JSON lets the last of two equal keys win in silence, which would lose what the first one says. */
function firstRepeatedKey(text: string): { key: string; offset: number } | undefined {
  const open: Set<string>[] = [];
  let repeated: { key: string; offset: number } | undefined;
  const visitor: JSONVisitor = {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, offset) {
      if (open.at(-1)?.has(key)) repeated ??= { key, offset };
      open.at(-1)?.add(key);
    },
  };
  visit(text, visitor, syntax);
  return repeated;
}

/** Reads JSON with comments and trailing commas. */
export function parseSceneText(source: SceneSource): unknown {
  if (typeof source?.file !== 'string' || typeof source.text !== 'string')
    throw refuseValue(['source'], source, "{ file, text }: a name for messages, and the file's text");
  const errors: ParseError[] = [];
  let scene: unknown;
  let repeated: ReturnType<typeof firstRepeatedKey>;
  try {
    scene = parse(withoutMark(source.text), errors, syntax);
    repeated = firstRepeatedKey(withoutMark(source.text));
  } catch (cause) {
    throw new RepriseError(`${source.file}: nested too deeply to be a scene`, { cause });
  }
  if (errors.length === 0) {
    if (!repeated) return scene;
    throw new RepriseError(
      `${placer(source)(repeated.offset)}: ${showValue(repeated.key)} is given twice in one object; keep one`,
    );
  }
  const { error, offset, length } = errors[0];
  const cause = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const near = length
    ? `at ${JSON.stringify(source.text.slice(offset, offset + Math.min(length, 30)))}`
    : 'at the end of the file';
  throw new RepriseError(`${placer(source)(offset)}: not valid JSON: ${cause} ${near}`);
}

/** A byte-order mark becomes a space, which keeps every offset. */
function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, ' ');
}

/** Makes a function that gives `file:line:column` of the value at a path, or of the nearest one that holds it. */
export function sceneLocator(source: SceneSource): (path: Path) => string {
  let tree: Node | undefined;
  const placeAt = placer(source);
  return (path) => {
    tree ??= parseTree(withoutMark(source.text), [], syntax);
    let node = tree;
    for (const key of path) {
      const inner = node && findNodeAtLocation(node, [key]);
      if (!inner) break;
      node = inner;
    }
    return placeAt(node?.offset ?? 0);
  };
}
