import { test } from 'vitest';
import { temporaryFolder } from '../tools/folders.ts';
import { expectSameHashes, prepare, runUntilFinished } from './host.ts';

/** Its makers' package, which npm fetches into its own cache. */
const bun = 'bun@1.5.0';

const folder = temporaryFolder();

test("Bun, which has Safari's engine, has the hashes of Node", async () => {
  const reference = await prepare();
  folder.write('guest.mjs', reference.script);
  await expectSameHashes(reference, 'Bun/', ({ origin }) =>
    runUntilFinished(`npm exec --yes --package=${bun} -- bun guest.mjs ${origin}`, [], {
      cwd: folder.path,
      shell: true,
    }),
  );
});
