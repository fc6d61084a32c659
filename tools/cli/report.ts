/** What a command found: `data` is printed under `--json`, and otherwise `text`. */
export interface Report {
  readonly data: object;
  readonly text: string;
  /** The exit code is 0 if this is left out. */
  readonly exitCode?: number;
}

export const exitCodes = { failedCheck: 1, badInput: 2 };

/** A number with the digits that a person would read. */
export function rounded(value: number): number {
  return Number(value.toPrecision(6));
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}
