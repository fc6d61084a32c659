import { findProgram } from '../node/find-program.ts';
import { installMissing } from './debian-packages.ts';
import { StepFailure } from './programs.ts';

const redisPlaces = { variable: 'REDIS_PATH', onPath: ['redis-server', 'redis-server.exe'], macOS: [], windows: [] };

/** The long checks run Colyseus servers round a Redis of their own. Gives the path of its program. */
export function ensureRedis(): string {
  const find = (): string | undefined => findProgram(redisPlaces, process.env)[0];
  const { REDIS_PATH: chosen } = process.env;
  if (chosen && !find()) throw new StepFailure(`REDIS_PATH is ${chosen}, which does not exist`);
  if (!find()) installMissing(['redis-server'], 'REDIS_PATH may name one that is installed elsewhere');
  return find() as string;
}
