import type { InputLog } from './input-log.ts';

/** Guesses a player's input from the last that is known. Both are JSON. */
export type Predict = (last: string, player: string) => string;

/** `last` is another peer's to choose, so it must not be able to stop this one by making the game's guess throw. */
function guessOf(predict: Predict, last: string, player: string): string {
  try {
    return predict(last, player);
  } catch {
    return last;
  }
}

/** The frames of a span, with a guess for each input that is neither known nor confirmed. By default the last holds. */
export function predictedFrames(
  log: InputLog,
  from: number,
  to: number,
  confirmed: number,
  predict?: Predict,
): Map<string, string>[] {
  const frames = log.frames(from, to);
  if (!predict) return frames;
  for (const [player, until] of log.knownUntil) {
    const unknown = frames.slice(Math.max(until, confirmed, from) - from);
    const last = unknown[0]?.get(player);
    if (last === undefined) continue;
    const guess = guessOf(predict, last, player);
    for (const frame of unknown) frame.set(player, guess);
  }
  return frames;
}
