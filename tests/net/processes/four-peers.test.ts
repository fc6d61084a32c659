import { join } from 'node:path';
import { test } from 'vitest';
import { temporaryFolder } from '../../tools/folders.ts';
import { playFourPeers } from './four-peers.ts';

const folder = temporaryFolder();

test('four processes behind a bad relay end with equal hashes', { timeout: 600_000 }, () =>
  playFourPeers('counting', join(folder.path, 'peer.mjs'), ({ play }) => play(120)),
);
