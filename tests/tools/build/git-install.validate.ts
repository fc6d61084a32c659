import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { buildPackage } from '../../../tools/build/bundle.ts';
import { execute, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';

const project = temporaryFolder();

async function succeed(line, cwd = project.path) {
  const { code, stdout, stderr } = await execute(line, [], { shell: true, cwd });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

const contents = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort()
    .map((name) => [
      name,
      createHash('sha256')
        .update(readFileSync(join(folder, name)))
        .digest('hex'),
    ]);

test('installed from a git URL, it has the files that a build here gives', async () => {
  await buildPackage();
  const repository = join(project.path, 'source.git');
  const git = `git --git-dir="${repository}" -c user.name=test -c user.email=test@localhost`;
  for (const step of ['init --bare', '--work-tree=. add --all', '--work-tree=. commit --no-gpg-sign --message=test'])
    await succeed(`${git} ${step}`, '.');
  project.write('package.json', { name: 'game', private: true });
  project.write('yard.json', yard);
  await succeed(`npm install --prefer-offline "git+${pathToFileURL(repository)}"`);
  for (const folder of ['dist', 'demos/scenes'])
    expect(contents(join(project.path, 'node_modules/reprise', folder))).toEqual(contents(folder));
  expect(await succeed('npx --no reprise run yard.json')).toContain('240');
});
