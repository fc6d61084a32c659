import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Where a program is usually found on each system. Installers on macOS and Windows do not put it on the `PATH`. */
export interface ProgramPlaces {
  /** The environment variable that, if it is set, is the only place to look. */
  readonly variable: string;
  readonly onPath: readonly string[];
  /** Paths within an Applications folder. */
  readonly macOS: readonly string[];
  /** Paths within Program Files, or within a user's local application data. */
  readonly windows: readonly string[];
}

/** Every copy of a program that exists, in order of preference. */
export function findProgram(
  { variable, onPath, macOS, windows }: ProgramPlaces,
  environment: NodeJS.ProcessEnv,
): string[] {
  const { PATH = '', HOME, ProgramFiles, LOCALAPPDATA, [variable]: chosen } = environment;
  const within = (folders: readonly (string | undefined)[], paths: readonly string[]): string[] =>
    paths.flatMap((path) => folders.flatMap((folder) => (folder ? join(folder, path) : [])));
  const usual = [
    ...within(PATH.split(delimiter), onPath),
    ...within(['/Applications', HOME && join(HOME, 'Applications')], macOS),
    ...within([ProgramFiles, environment['ProgramFiles(x86)'], LOCALAPPDATA], windows),
  ];
  return (chosen ? [chosen] : usual).filter((path) => existsSync(path));
}
