import { test } from 'vitest';
import { expectFixtureToCompile } from '../../type-check.ts';

test('right calls compile and wrong ones do not', () => expectFixtureToCompile(import.meta.url));
