import type { Checkpoint, Component, World } from 'reprise';
import type { Picture } from 'reprise/gpu';
import { readPng, writePng } from 'reprise/node';
import { type Desync, diffStates, listed } from './desync.ts';
import { checkGolden, type GoldenOptions, isToBeWritten } from './golden.ts';
import { comparePictures } from './pictures.ts';
import { type SyncOptions, syncTest } from './sync-test.ts';

interface Result {
  readonly pass: boolean;
  message(): string;
}

export interface PictureTolerance {
  /** By how much a channel may differ, in the picture's own units. */
  readonly tolerance?: number;
  /** The share of pixels that may differ by more. */
  readonly share?: number;
}

/** The matchers as `expect` has them, for declaring to a test runner's types. */
export interface RepriseMatchers {
  toStayInSync<Own extends Component = never>(options?: SyncOptions<Own>): Promise<void>;
  toEqualState<Own extends Component>(expected: World<Own> | Checkpoint): void;
  toHaveHashes(hashes: Readonly<Record<number, string>>): void;
  toMatchGoldenReplay<Own extends Component = never>(path: string, options?: GoldenOptions<Own>): Promise<void>;
  toMatchPicture(expected: Picture<ArrayLike<number>> | string, options?: PictureTolerance): Promise<void>;
}

/** `failure` is what went wrong, if anything did; `otherwise` is the message under `.not`. */
function result(failure: string | undefined, otherwise: string): Result {
  return { pass: !failure, message: () => failure || otherwise };
}

const updateHint = '\nIf this is meant, REPRISE_UPDATE=1 writes the file again.';

/** For `expect.extend`, in vitest or jest. */
export const matchers = {
  async toStayInSync<Own extends Component>(world: World<Own>, options?: SyncOptions<Own>): Promise<Result> {
    return result((await syncTest(world, options))?.message, 'the world stayed in sync');
  },

  toEqualState<Own extends Component>(received: World<Own> | Checkpoint, expected: World<Own> | Checkpoint): Result {
    const differences = listed(diffStates(received, expected, { limit: 10 }));
    return result(
      differences && `the states differ, as received and as expected:${differences}`,
      'the states are equal',
    );
  },

  toHaveHashes(world: World, hashes: Readonly<Record<number, string>>): Result {
    const wrong = Object.entries(hashes).flatMap(([tick, hash]) => {
      world.seek(Number(tick));
      return world.hash() === hash ? [] : `tick ${tick}: the hash is ${world.hash()}, not ${hash}`;
    });
    return result(wrong.join('\n'), 'the world has those hashes');
  },

  async toMatchGoldenReplay<Own extends Component>(
    world: World<Own>,
    path: string,
    options?: GoldenOptions<Own>,
  ): Promise<Result> {
    const desync: Desync | undefined = await checkGolden(world, path, options);
    return result(
      desync && desync.message + (desync.kind === 'recording' || desync.kind === 'rules' ? updateHint : ''),
      `the run matches ${path}`,
    );
  },

  async toMatchPicture(
    picture: Picture<Uint8Array>,
    expected: Picture<ArrayLike<number>> | string,
    { tolerance = 0, share = 0 }: PictureTolerance = {},
  ): Promise<Result> {
    const path = typeof expected === 'string' ? expected : undefined;
    if (path && isToBeWritten(path)) await writePng(path, picture);
    const found = comparePictures(picture, typeof expected === 'string' ? await readPng(expected) : expected, {
      tolerance,
    });
    if (found.share <= share) return result(undefined, 'the pictures match');
    const [column, row] = found.largestAt;
    const failure = `${found.differing} pixels (${(100 * found.share).toPrecision(3)}%) differ by more than ${tolerance}; the most is ${found.largest}, at column ${column}, row ${row}`;
    if (!path) return result(failure, '');
    const stem = path.replace(/\.png$/i, '');
    await writePng(`${stem}.received.png`, picture);
    await writePng(`${stem}.mask.png`, found.mask);
    return result(`${failure}. See ${stem}.received.png and ${stem}.mask.png.${updateHint}`, '');
  },
};
