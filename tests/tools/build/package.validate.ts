import { pathToFileURL } from 'node:url';
import { testInstalled } from './installed.ts';

// npm clones the last commit, installs all its development packages and builds it, which is too slow for `npm test`.
testInstalled(async (_folder, succeed) => `git+${pathToFileURL('.')}#${await succeed('git rev-parse HEAD', '.')}`);
