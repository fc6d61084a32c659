import { posix } from 'node:path';

/** The text of each source file, by its path from the project's root, with forward slashes. */
export type Sources = Readonly<Record<string, string>>;

export interface Import {
  readonly from: string;
  /** A path from the project's root, or a package's name. */
  readonly to: string;
  readonly isPackage: boolean;
}

const moduleImport = /\b(?:from|import)\s*\(?'([^']+)'/g;
const shaderImport = /^import package::([\w:]+)::(?:\w+|\{[^}]*\})/gm;

/** Every import of every file: static and dynamic, of values, of types and of shaders. */
export function importsOf(sources: Sources): Import[] {
  return Object.entries(sources).flatMap(([from, text]): Import[] => {
    if (from.endsWith('.wesl'))
      return Array.from(text.matchAll(shaderImport), ([, path]) => ({
        from,
        to: `${path.startsWith('queries::') ? '' : 'gpu/'}${path.replaceAll('::', '/')}.wesl`,
        isPackage: false,
      }));
    return Array.from(text.matchAll(moduleImport), ([, name]) => {
      const isPackage = !name.startsWith('.');
      return { from, to: isPackage ? name : posix.join(posix.dirname(from), name), isPackage };
    });
  });
}
