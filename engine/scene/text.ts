import { findNodeAtLocation, type ParseError, parse, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type Path, RepriseError } from '../error.ts';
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

/** Reads JSON with comments and trailing commas. */
export function parseSceneText(source: SceneSource): unknown {
  const errors: ParseError[] = [];
  let scene: unknown;
  try {
    scene = parse(withoutMark(source.text), errors, syntax);
  } catch (cause) {
    throw new RepriseError(`${source.file}: nested too deeply to be a scene`, { cause });
  }
  if (errors.length === 0) return scene;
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
  const tree = parseTree(withoutMark(source.text), [], syntax);
  const placeAt = placer(source);
  return (path) => {
    let node = tree;
    for (const key of path) {
      const inner = node && findNodeAtLocation(node, [key]);
      if (!inner) break;
      node = inner;
    }
    return placeAt(node?.offset ?? 0);
  };
}
