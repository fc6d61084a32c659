import { getSystemErrorMap } from 'node:util';
import { RepriseError } from 'reprise';

/** Makes a `catch` handler that says which file failed, and why. */
export function refuseFile(verb: 'read' | 'write', path: string): (cause: NodeJS.ErrnoException) => never {
  return (cause) => {
    const reason = getSystemErrorMap().get(cause.errno ?? 0)?.[1] ?? cause.message;
    throw new RepriseError(`cannot ${verb} ${path}: ${reason}`, { cause });
  };
}

export function attempt<Result>(verb: 'read' | 'write', path: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    return refuseFile(verb, path)(cause as Error);
  }
}
