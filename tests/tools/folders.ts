import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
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

/** Gives a folder a package that exports what a file of ours does. A link would need privileges on Windows. */
export function writeForwardingPackage(folder, name, file) {
  folder.write(`node_modules/${name}/package.json`, { name, type: 'module', exports: './index.js' });
  folder.write(`node_modules/${name}/index.js`, `export * from '${pathToFileURL(file).href.replaceAll("'", '%27')}';`);
}
