import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder outside the checkout, removed after the file's tests. `write` takes text, bytes, or an object as JSON. */
export function temporaryFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'reprise-')));
  afterAll(() => rmSync(path, { recursive: true }));
  const write = (name, content) => {
    const file = join(path, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content.constructor === Object ? JSON.stringify(content, null, 2) : content);
    return file;
  };
  return { path, write };
}
