import { readdirSync, readFileSync } from 'node:fs';
import { cycleFaults } from './cycles.ts';
import { importsOf, type Sources } from './imports.ts';
import { layerFaults, layers } from './layers.ts';

const definedComponent = /defineComponent\(\{\s*name: '(\w+)'/g;
const readByName = /\.(?:get|view|has|query|peek|columns|each)\([^()]*?'(\w+)'/g;
const listOfNames = /\[\s*(?:'\w+',\s*){2,}'\w+',?\s*\]/g;

/** A component that is named in a string hides a dependency from the other checks. */
function hiddenDependencies(sources: Sources): string[] {
  const inLibrary = Object.entries(sources).filter(([path]) => !/^(engine|tools|demos)\//.test(path));
  const components = new Set(
    inLibrary.flatMap(([, text]) => Array.from(text.matchAll(definedComponent), ([, name]) => name)),
  );
  const isComponent = (name: string): boolean => components.has(name);
  return inLibrary.flatMap(([path, text]) => {
    const read = Array.from(text.matchAll(readByName), ([, name]) => name).filter(isComponent);
    const listed = Array.from(text.matchAll(listOfNames), ([list]) => (list.match(/\w+/g) ?? []).filter(isComponent));
    const named = new Set([...read, ...listed.filter(({ length }) => length >= 3).flat()]);
    return Array.from(named, (name) => `${path} names the component "${name}" in a string; import its definition`);
  });
}

/** Biome keeps TypeScript within this many columns, but does not read shaders. */
const widestLine = 120;

function longShaderLines(sources: Sources): string[] {
  const shaders = Object.entries(sources).filter(([path]) => path.endsWith('.wesl'));
  return shaders.flatMap(([path, text]) =>
    text
      .split(/\r?\n/)
      .flatMap(({ length }, index) =>
        length > widestLine ? `${path}:${index + 1} has ${length} columns; the limit is ${widestLine}` : [],
      ),
  );
}

/** What Biome cannot see: which folder may import which, and that none depends on itself. */
export function structureFaults(sources: Sources): string[] {
  const imports = importsOf(sources);
  return [
    ...layerFaults(imports),
    ...cycleFaults(imports),
    ...hiddenDependencies(sources),
    ...longShaderLines(sources),
  ];
}

export function readSources(): Sources {
  const paths = Object.keys(layers).flatMap((layer) =>
    readdirSync(layer, { recursive: true, encoding: 'utf8' }).map((path) => `${layer}/${path.replaceAll('\\', '/')}`),
  );
  return Object.fromEntries(
    paths.filter((path) => /\.(ts|wesl)$/.test(path)).map((path) => [path, readFileSync(path, 'utf8')]),
  );
}
