/** Short names for what is declared at module scope, and for members. They hold across shaders, which can so share text. */
export interface Vocabulary {
  readonly globals: ReadonlyMap<string, string>;
  readonly members: ReadonlyMap<string, string>;
}

const lowerCase = 'abcdefghijklmnopqrstuvwxyz';
const upperCase = lowerCase.toUpperCase();
/** Swizzles, and the members of what `frexp`, `modf` and `atomicCompareExchangeWeak` give. */
const builtInMember = /^(?:[xyzw]{1,4}|[rgba]{1,4}|fract|exp|whole|old_value|exchanged)$/;
const globalPattern = /^(?:@.*?)?\b(?:fn|struct|const|alias|var(?:<[^>]*>)?) (\w+)/gm;
/** What holds no name of ours is one token: an attribute's name, the words of two attributes, an address space, a number. */
const tokenPattern = /@(?:builtin|interpolate)\([^)]*\)|@\w+|var<[^>]*>|\.?\d(?:[eE][+-]|[\w.])*|\w+|\s+|./g;

/** No keyword is a capital and one more character, or a letter and a digit. */
const globalName = (index: number): string =>
  upperCase[index % 26] + (index < 26 ? '' : (lowerCase + upperCase + 1234567890)[Math.floor(index / 26) - 1]);
const localName = (index: number): string => lowerCase[index % 26] + (index < 26 ? '' : Math.floor(index / 26));

/** The commonest words get the shortest names. */
export function vocabularyOf(sources: readonly string[]): Vocabulary {
  const text = sources.join('\n').replace(/\/\/.*/g, '');
  const named = (words: string[]): Map<string, string> => {
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    return new Map([...counts].sort((a, b) => b[1] - a[1]).map(([word], index) => [word, globalName(index)]));
  };
  const declared = new Set(Array.from(text.matchAll(globalPattern), (match) => match[1]));
  const members = text.match(/(?<=\.)[a-z]\w*|(?<=^ {2}(?:@.* )?)\w+(?=:)/gim) ?? [];
  return {
    globals: named((text.match(/(?<!\.)\b\w+/g) ?? []).filter((word) => declared.has(word))),
    members: named(members.filter((word) => !builtInMember.test(word))),
  };
}

export interface Declaration {
  readonly name: string;
  readonly text: string;
}

/** The tokens of each declaration at module scope. */
function split(code: string): string[][] {
  const declarations: string[][] = [[]];
  let depth = 0;
  for (const token of code.match(tokenPattern) ?? []) {
    declarations[declarations.length - 1].push(token);
    depth += Number(token === '{') - Number(token === '}');
    if (depth === 0 && (token === ';' || token === '}')) declarations.push([]);
  }
  return declarations.slice(0, -1);
}

const declares = (token: string): boolean => /^(?:let|const|var|fn|struct|alias|override)\b/.test(token);
const isWord = (token: string): boolean => token.trim() !== '';

function nameOf(tokens: readonly string[]): string {
  const words = tokens.filter(isWord);
  return words[words.findIndex(declares) + 1];
}

/** Follows WGSL's scopes, since a local may have the name of a global or of a built-in function. */
function renamed(tokens: readonly string[], { globals, members }: Vocabulary): string[] {
  const words = tokens.filter(isWord);
  const kind = words.find(declares);
  const scopes: { readonly start: number; readonly isLoop: boolean }[] = [];
  const locals: string[] = [];
  let visible = 0;
  const close = (): void => {
    locals.length = visible = scopes.pop()?.start ?? 0;
  };
  let index = -1;
  return tokens.map((token) => {
    if (!isWord(token)) return ' ';
    const [before = '', after] = [words[index++], words[index + 1]];
    if (token === '{' || token === 'for') scopes.push({ start: locals.length, isLoop: token === 'for' });
    if (token === '{' || token === ';') visible = locals.length;
    if (token === '}') close();
    if (token === '}' && scopes.at(-1)?.isLoop) close();
    if (/^\d+\.\d*$/.test(token)) return token.replace(/0+$/, '').replace(/^0(?=\.\d)/, '');
    if (!/^[a-z_]\w*$/i.test(token)) return token;
    if (before === '.' || (kind === 'struct' && after === ':')) return members.get(token) ?? token;
    if (kind === 'fn' && (scopes.length ? declares(before) : after === ':')) return localName(locals.push(token) - 1);
    const local = locals.slice(0, visible).lastIndexOf(token);
    return local < 0 ? (globals.get(token) ?? token) : localName(local);
  });
}

/** Keeps a space only where two tokens would run together. */
function joined(tokens: readonly string[]): string {
  return tokens
    .join('')
    .replace(/(?<=(.?)) +(?=(.?))/g, (_, before, after) => (/\w\w|--|\+\+|\/\*|&&/.test(before + after) ? ' ' : ''))
    .replace(/,(?=[)}])/g, '');
}

/** The declarations of some WGSL with no comments, as small as they go. `kept` are the names that a pipeline is made with. */
export function minifyWgsl(code: string, { globals, members }: Vocabulary, kept: readonly string[]): Declaration[] {
  const declarations = split(code);
  const names = declarations.map(nameOf);
  const own = new Map([...globals].filter(([name]) => names.includes(name) && !kept.includes(name)));
  return declarations.map((tokens, index) => ({
    name: names[index],
    text: joined(renamed(tokens, { globals: own, members })),
  }));
}
