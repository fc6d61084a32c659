import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import {
  isClassDeclaration,
  isConstructorDeclaration,
  isIdentifier,
  isSourceFile,
  isVariableDeclaration,
} from 'typescript/ast/is';
import { API, SymbolFlags } from 'typescript/sync';

const introduction = `# Public API

<!-- Made from the package's declarations. To refresh it: npm run api -->

Each entry's exports, then their declarations and those of the types that they mention. A test compares this page with
the build, so a change to the API shows as a change here.
`;

const withoutComments = (text) => text.replace(/^ *\/\*\*.*?\*\/\r?\n|^ *(#private|private \w.*?);\r?\n/gms, '');

/** The report for the package in the working directory, whose dist/ must be built. */
export async function apiReport() {
  const { name: packageName, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
  const entries = Object.entries(exports).flatMap(([path, { types }]) =>
    types ? [{ name: packageName + path.slice(1), file: resolve(types), code: resolve(exports[path].default) }] : [],
  );
  const values = new Set((await Promise.all(entries.map(({ code }) => import(code)))).flatMap(Object.keys));
  const api = new API({ cwd: resolve('.') });
  try {
    const program = api.createProgram(
      entries.map(({ file }) => file),
      { strict: true, types: [] },
    );
    const { checker } = program.getProject();
    const original = (symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
    const exportsOf = (file) => checker.getExportsOfModule(checker.getSymbolAtLocation(file));
    const seen = new Set();

    /** The statements that declare a symbol, and all that they lead to, as `[name, text]`. */
    function declarationsOf(given) {
      const symbol = original(given);
      if (seen.has(symbol)) return [];
      seen.add(symbol);
      const ours = symbol.declarations.filter(({ path }) => /^dist.types.(?!bundled)/.test(relative('.', path)));
      return ours.flatMap((handle) => {
        const node = handle.resolve();
        if (isSourceFile(node)) return exportsOf(node).flatMap(declarationsOf);
        const statement = isVariableDeclaration(node) ? node.parent.parent : node;
        if (!isSourceFile(statement.parent)) return [];
        // Nobody can construct a class that is exported only as a type, or reach its static members.
        const isOnlyType = isClassDeclaration(statement) && !values.has(symbol.name);
        const isHidden = (member) => isConstructorDeclaration(member) || /^(static|protected) /.test(member.getText());
        const hidden = isOnlyType ? [...statement.members].filter(isHidden) : [];
        const names = [];
        const collect = (inner) => {
          if (isIdentifier(inner)) names.push(inner);
          else if (!hidden.includes(inner)) inner.forEachChild(collect);
        };
        collect(statement);
        const shown = hidden.reduce((text, member) => text.replace(member.getFullText(), ''), statement.getText());
        const text = withoutComments(shown)
          .replace(/^(export )?(declare )?/, '')
          .replace(/import\(".*?"\)\./g, '');
        return [[symbol.name, text], ...checker.getSymbolAtLocation(names).filter(Boolean).flatMap(declarationsOf)];
      });
    }

    const namesIn = (symbols, prefix = '') =>
      symbols.flatMap((symbol) => {
        const isModule = original(symbol).flags & SymbolFlags.ValueModule;
        const name = prefix + symbol.name;
        return isModule ? namesIn(checker.getExportsOfModule(original(symbol)), `${name}.`) : name;
      });

    const sections = entries.map(({ name, file }) => {
      const symbols = exportsOf(program.getSourceFile(file));
      const texts = symbols
        .flatMap(declarationsOf)
        .map((pair) => pair.join('\0'))
        .sort();
      const list = namesIn(symbols)
        .sort()
        .map((one) => `- \`${one}\``);
      const code = texts.map((text) => text.split('\0')[1].replaceAll('    ', '  '));
      return `## ${name}\n\n${list.join('\n')}\n\n\`\`\`text\n${code.join('\n')}\n\`\`\`\n`;
    });
    return [introduction, ...sections].join('\n');
  } finally {
    api.close();
  }
}
