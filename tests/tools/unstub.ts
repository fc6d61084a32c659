import { afterAll, vi } from 'vitest';

// The files of one worker share their modules and globals.
afterAll(() => void vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks().useRealTimers());
