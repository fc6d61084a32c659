// Translates a shader's constants and scalar formulas to JavaScript, so that the CPU and the GPU share one text.
// WGSL's scalar expressions are JavaScript's, apart from the suffixes of literals and the division of integers.

export interface Translation {
  /** A JavaScript declaration. */
  readonly code: string;
  /** The TypeScript type of what it declares. */
  readonly type: string;
}

const mathFunctions = ['abs', 'ceil', 'cos', 'exp', 'floor', 'log', 'log2', 'max', 'min', 'pow', 'sin', 'sqrt'];
const constant = /^const (\w+)(?:: \w+)? = ([^;]+);/gm;
const scalarFunction = /^fn (\w+)\(((?:\w+: f32(?:, )?)*)\) -> \w+ \{\n((?:let [^;]+;\n)*)return ([^;]+);\n\}/gm;
const token = /\d+\.?\d*(?:e-?\d+)?u?|\w+|\s+|./g;

interface Context {
  /** The scalars and the scalar functions that an expression may name, and whether each is an integer. */
  readonly names: ReadonlyMap<string, boolean>;
}

/** `undefined` unless it is arithmetic on scalars. */
function scalar(expression: string, { names }: Context): { code: string; isInteger: boolean } | undefined {
  const kinds = new Set<boolean>();
  let code = '';
  for (const [part] of expression.matchAll(token)) {
    if (/^\d/.test(part)) kinds.add(!/[.e]/.test(part));
    else if (names.has(part)) kinds.add(names.get(part) as boolean);
    else if (!mathFunctions.includes(part) && !/^[-+*/(),\s]+$/.test(part)) return undefined;
    code += mathFunctions.includes(part) && !names.has(part) ? `Math.${part}` : part.replace(/^(\d+)u$/, '$1');
  }
  const isInteger = kinds.has(true);
  if (!isInteger || !code.includes('/')) return { code, isInteger };
  return /^\w+ \/ \w+$/.test(code) && !kinds.has(false) ? { code: `Math.trunc(${code})`, isInteger } : undefined;
}

/** A scalar, or a vector that is made from one scalar for each of its parts. */
function value(expression: string, context: Context): (Translation & { isInteger?: boolean }) | undefined {
  const [, size, parts] = /^vec(\d)[fu]\((.*)\)$/s.exec(expression) ?? [];
  const found = scalar(parts ?? expression, context);
  if (!found || !size) return found && { ...found, type: 'number' };
  let outermost = parts;
  while (outermost.includes('(')) outermost = outermost.replace(/\([^()]*\)?/g, '');
  if (outermost.split(',').length !== Number(size)) return undefined;
  return { code: `[${found.code}]`, type: `[${new Array(Number(size)).fill('number').join(', ')}]` };
}

function formula([, name, parameterList, lets, result]: RegExpExecArray, context: Context): Translation | undefined {
  const parameters = parameterList.match(/\w+(?=:)/g) ?? [];
  const names = new Map([...context.names, ...parameters.map((parameter) => [parameter, false] as const)]);
  const statements: string[] = [];
  for (const [, local, expression] of lets.matchAll(/let (\S+) = ([^;]+);/g)) {
    const found = scalar(expression, { names });
    if (!found) return undefined;
    statements.push(`const ${local} = ${found.code};`);
    names.set(local, found.isInteger);
  }
  const returned = value(result, { names });
  return (
    returned && {
      code: `function ${name}(${parameters.join(', ')}) { ${statements.join(' ')} return ${returned.code}; }`,
      type: `(${parameters.map((parameter) => `${parameter}: number`).join(', ')}) => ${returned.type}`,
    }
  );
}

/**
 * The constants of linked code, and its functions that take `f32`s and have only `let`s and a `return`, by name. Each
 * comes after those that it uses. Anything else is left out, so that importing it fails to compile.
 */
export function translateFormulas(code: string): Map<string, Translation> {
  const translations = new Map<string, Translation>();
  const names = new Map<string, boolean>();
  const declarations = [...code.matchAll(constant), ...code.matchAll(scalarFunction)];
  for (let known = -1; translations.size > known; ) {
    known = translations.size;
    for (const declaration of declarations.filter(([, name]) => !translations.has(name))) {
      const [text, name, expression] = declaration;
      const found = text.startsWith('const') ? value(expression, { names }) : undefined;
      const translation = text.startsWith('fn')
        ? formula(declaration, { names })
        : found && { code: `const ${name} = ${found.code};`, type: found.type };
      if (!translation) continue;
      translations.set(name, translation);
      if (translation.type.endsWith('number')) names.set(name, found?.isInteger ?? false);
    }
  }
  return translations;
}
