import { test } from 'vitest';
import { checkRandomEdits } from './fairground.ts';

const seeds = Array.from({ length: 40 }, (_, index) => index + 4);

test.each(seeds)('restores amid random edits equal the straight run: seed %d', (seed) => checkRandomEdits(seed, 400));
