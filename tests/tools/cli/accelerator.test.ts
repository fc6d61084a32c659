import { expect, test } from 'vitest';
import { coupled, hashesOf } from '../../accelerator/coupled.ts';
import { temporaryFolder } from '../folders.ts';
import { commandLineIn } from './command-line.ts';

const folder = temporaryFolder();
const commandLine = commandLineIn(folder);
const run = (mode, env) => commandLine.run(`run flood.json --time 0.2 --accelerator ${mode} --json`, env);

test('run gives the same hash with an accelerator, and needs a GPU only when told to use one', async () => {
  folder.write('flood.json', coupled);
  const hash = (await hashesOf(coupled, 4))[4];
  const noDriver = { VK_ICD_FILENAMES: 'none.json' };
  expect(JSON.parse((await run('on')).stdout)).toMatchObject({ hash, acceleratedTicks: 4 });
  expect(JSON.parse((await run('auto', noDriver)).stdout)).toMatchObject({ hash, acceleratedTicks: 0 });
  expect(await run('on', noDriver)).toMatchObject({ code: 2, stderr: expect.stringContaining('no WebGPU adapter') });
});
